import { shellCommands } from './environment';
import { Row, section } from './sections';
import { homeOf, urlOf } from '../../../actions';
import { printable } from '../../../common/text';
import { Emulator } from '../../../emulator/emulator';
import { EmulatorEvent } from '../../../emulator/events';
import { notCheckedIn } from '../../../emulator/narration/not-checked';
import { describeEvent } from '../../../emulator/narration/wording';
import { Topology } from '../../../topology';
import { explainFault } from '../../../topology/advice';
import { DeployError } from '../../../topology/deploy-errors';
import { Exposure } from '../../../wire/admission';

export interface Serving {
  readonly endpoint: string;
  /** The address of the console's page. */
  readonly console: string;
  readonly exposure?: Exposure;
  /** The path that was read, if any. */
  readonly source: string | undefined;
  readonly speed: number;
  readonly chaos?: number;
  readonly watch?: boolean;
  /** What `--watch` runs after an edit, if anything. */
  readonly build?: string;
  readonly deployErrors: readonly DeployError[];
  /** With `--handlers`, the lines about the code that runs. */
  readonly handlerLines?: readonly string[];
}

const LOGGED_EVENTS = new Set<EmulatorEvent['type']>([
  'dead-lettered',
  'diverted',
  'dropped',
  'retrying',
  'unconfirmed',
  'confirmed',
  'confirmation-failed',
  'discarded',
  'expired',
  'denied',
  'call-failed',
  'call-not-checked',
  'alarm-changed',
  'notified',
  'notification-failed',
]);

/** What `serve` prints once it listens. */
export function banner(emulator: Emulator, serving: Serving): string {
  const { endpoint, source, speed, chaos, watch, build, deployErrors, handlerLines } = serving;
  const { topology } = emulator;
  const queues = [...emulator.queues.values()].map(({ label, arn }): Row => [label, urlOf(arn, topology, endpoint)]);
  const topics = [...emulator.topics.values()].map(({ label, arn }): Row => [label, arn]);
  const errors = deployErrors.map((error): Row => [error.part.label, explainFault(error, topology)]);
  const assumed = notCheckedIn(emulator).map(({ resource, reason }): Row => [resource, reason]);
  const lines = [
    source === undefined ? `Serving on ${endpoint}, with no resources yet.` : `Serving ${source} on ${endpoint}.`,
    ...describeExposure(serving),
    ...(speed === 1 ? [] : [describeSpeed(speed)]),
    ...(chaos === undefined ? [] : [`Chaos is on, with seed ${chaos}.`]),
    ...(watch ? [describeWatch(build)] : []),
    ...section('Queues', queues),
    ...section('Topics', topics),
    ...(handlerLines ?? section('Idle, because Lambda code runs only with --handlers', idleConsumers(emulator))),
    ...section('AWS would refuse to deploy this', errors),
    ...section('Assumed', assumed),
    '',
    'Point your SDK at it:',
    ...shellCommands(endpoint, homeOf(topology).region, serving.exposure?.token).map((command) => `  ${command}`),
    `Give the AWS CLI --endpoint-url ${endpoint} as well.`,
    '',
    `Watch it live, and rehearse an outage: ${serving.console}`,
    'Dead letters and alarm changes appear below. Ctrl+C stops it, and its messages are gone.',
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

export function describeDeployError(error: DeployError, topology: Topology): string {
  return `AWS would refuse to deploy ${error.part.label}: ${explainFault(error, topology)}`;
}

/** Ordinary traffic is not logged. */
export function isLogged(event: EmulatorEvent, emulator: Emulator): boolean {
  return LOGGED_EVENTS.has(event.type) || isOnlyRecorded(event, emulator);
}

export function logLine(event: EmulatorEvent, emulator: Emulator): string {
  const time = logTime(emulator.clock.epoch + event.at);
  const note = 'message' in event ? ` (message ${event.message.id})` : '';
  const ending = isOnlyRecorded(event, emulator) ? ' (recorded, not sent)' : note;
  return `${time}  ${describeEvent(event, emulator)}${ending}`;
}

export function logTime(timestamp: number): string {
  return new Date(timestamp).toISOString().replace(/\.\d+/, '');
}

function isOnlyRecorded(event: EmulatorEvent, { functions }: Emulator): boolean {
  return event.type === 'delivered' && (event.outside || functions.get(event.path.targetArn)?.hasHandler === false);
}

function idleConsumers({ mappings, paths, functions }: Emulator): Row[] {
  const pollers = [...mappings.values()].filter(({ polling }) => !polling);
  const pushed = [...paths.values()].filter(({ targetArn }) => functions.has(targetArn));
  return [
    ...pollers.map(({ fn, queue }): Row => [
      fn.label,
      `does not poll ${queue.label}: consume it with your own process`,
    ]),
    ...pushed.map(({ targetLabel, producerLabel }): Row => [targetLabel, `is not invoked by ${producerLabel}`]),
  ];
}

function describeExposure({ exposure }: Serving): string[] {
  if (!exposure) return [];
  return [`It listens on ${exposure.host}, and answers only those who have the token ${exposure.token}`];
}

function describeWatch(build: string | undefined): string {
  return build === undefined ? 'Watching for edits.' : `Watching for edits. Each one runs: ${build}`;
}

function describeSpeed(speed: number): string {
  return speed === 0
    ? 'The clock stands still until the control API advances it.'
    : `The clock runs ${speed} times as fast.`;
}
