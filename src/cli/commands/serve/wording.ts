import { shellCommands } from './environment';
import { Row, section } from './sections';
import { homeOf, urlOf } from '../../../actions';
import { printable } from '../../../common/text';
import { Emulator } from '../../../emulator/emulator';
import { EmulatorEvent } from '../../../emulator/events';
import { describeEvent } from '../../../emulator/narration/wording';
import { CLOUDFORMATION, describeFault } from '../../../fixes';
import { DeployError } from '../../../topology/deploy-errors';

export interface Serving {
  readonly endpoint: string;
  /** The path that was read, if any. */
  readonly source: string | undefined;
  readonly speed: number;
  readonly chaos?: number;
  readonly deployErrors: readonly DeployError[];
  /** With `--handlers`, the lines about the code that runs. */
  readonly handlerLines?: readonly string[];
}

const LOGGED_EVENTS = new Set<EmulatorEvent['type']>([
  'dead-lettered',
  'diverted',
  'dropped',
  'discarded',
  'expired',
  'denied',
  'call-failed',
  'alarm-changed',
  'notified',
  'notification-failed',
]);

/** What `serve` prints once it listens. */
export function banner(emulator: Emulator, serving: Serving): string {
  const { endpoint, source, speed, chaos, deployErrors, handlerLines } = serving;
  const { topology } = emulator;
  const queues = [...emulator.queues.values()].map(({ label, arn }): Row => [label, urlOf(arn, topology, endpoint)]);
  const topics = [...emulator.topics.values()].map(({ label, arn }): Row => [label, arn]);
  const errors = deployErrors.map((error): Row => [error.part.label, describeFault(error, CLOUDFORMATION)]);
  const lines = [
    source === undefined ? `Serving on ${endpoint}, with no resources yet.` : `Serving ${source} on ${endpoint}.`,
    ...(speed === 1 ? [] : [`The clock runs ${speed} times as fast.`]),
    ...(chaos === undefined ? [] : [`Chaos is on, with seed ${chaos}.`]),
    ...section('Queues', queues),
    ...section('Topics', topics),
    ...(handlerLines ?? section('Idle, because Lambda code runs only with --handlers', idleConsumers(emulator))),
    ...section('AWS would refuse to deploy this', errors),
    ...section(
      'Assumed',
      emulator.caveats.map(({ subject, reason }) => [labelOf(subject, emulator), reason]),
    ),
    '',
    'Point your SDK at it:',
    ...shellCommands(endpoint, homeOf(topology).region).map((command) => `  ${command}`),
    `Give the AWS CLI --endpoint-url ${endpoint} as well.`,
    '',
    'Dead letters and alarm changes appear below. Ctrl+C stops it, and its messages are gone.',
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

/** The line that `serve` logs for an event. Undefined for ordinary traffic, which is not logged. */
export function logLine(event: EmulatorEvent, emulator: Emulator): string | undefined {
  const isIdleFunction = (arn: string): boolean => emulator.functions.get(arn)?.hasHandler === false;
  const recordedOnly = event.type === 'delivered' && (event.outside || isIdleFunction(event.path.targetArn));
  if (!recordedOnly && !LOGGED_EVENTS.has(event.type)) return undefined;
  const time = new Date(emulator.clock.epoch + event.at).toISOString().replace(/\.\d+/, '');
  const note = 'message' in event ? ` (message ${event.message.id})` : '';
  return `${time}  ${describeEvent(event, emulator)}${recordedOnly ? ' (recorded, not sent)' : note}`;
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

function labelOf(subject: string, { topology }: Emulator): string {
  return topology.parts.find(({ id }) => id === subject)?.label ?? topology.labelOf(subject);
}
