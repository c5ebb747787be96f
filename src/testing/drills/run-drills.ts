import { checkDrillOptions, objectivesIn } from './options';
import { InputError } from '../../aws/errors';
import { bodyOf } from '../../aws/plain-message';
import { printable } from '../../common/text';
import { drillableQueues, DrillOptions, DrillResult, drillSteps, withProductionDrills } from '../../drills';
import { NOT_JSON, RealConsumer } from '../../drills/harness/drilled-queue';
import { Driver, realHandler } from '../../driver';
import { Emulator } from '../../emulator';
import { drillDetails } from '../../report/drills/details';
import { DrillReport } from '../../report/drills/report';
import { drillText } from '../../report/drills/text';
import { checkOptionsOf, loadSettings, objectivesUnder, Settings, severityToFail } from '../../settings';
import { Queue, Topology } from '../../topology';
import { pollersOf } from '../../topology/queue-use';
import { DrillTestOptions, DrillTestReport, DrillTestResult } from '../api/drills';
import { Source } from '../api/inputs';
import { findAmong } from '../inputs/lookup';
import { topologyOfSource } from '../inputs/source';
import { optionalSeconds } from '../inputs/time';
import { driverFor } from '../sdk/transport';

type DriverOf = (emulator: Emulator) => Driver;

export async function drillSource(source: Source, options: DrillTestOptions): Promise<DrillTestReport> {
  checkDrillOptions(options);
  const settings = loadSettings(options.configFile);
  const given = objectivesIn(options);
  const objectives = objectivesUnder(settings, given);
  const topology = topologyOfSource(source, { ...options, settings, objectives });
  for (const name of Object.keys(given.perQueue!)) findAmong(drillableQueues(topology), 'work queue', name);
  const queues = queuesToDrill(topology, options);
  const { seed, burst, rate, drills, failOn = severityToFail(settings) } = options;
  const drillOptions = { seed, burst, rate, drills, ...objectives, queues };
  const byDefault = await (options.handlers
    ? drillInChildProcesses(topology, drillOptions, options, settings)
    : drillInThisProcess(topology, drillOptions, options));
  const results = withProductionDrills(byDefault, topology, {
    ...drillOptions,
    queues: options.queue !== undefined || options.handler ? queues : undefined,
    ranOwnCode: Boolean(options.handler ?? options.handlers),
  });

  const report = new DrillReport(topology, results, {
    ...checkOptionsOf(settings),
    failOn,
    failOnNotChecked: true,
    objectives: { ...objectives, burst },
  });
  const problems = report.results.filter((result) => report.fails(result));
  return {
    problems: problems.map((result) => describeProblem(result, report)),
    results: results.map((result) => withCures(result, report)),
    text: drillText(report),
  };
}

async function drillInThisProcess(
  topology: Topology,
  drillOptions: DrillOptions,
  options: DrillTestOptions,
): Promise<DrillResult[]> {
  const driverOf = oneDriverPerEmulator(optionalSeconds(options.ioLimit, 'ioLimit'));
  const steps = drillSteps(topology, drillOptions, { real: realConsumerOf(options, driverOf) });
  // The drills pause whenever time must pass, since a real handler is asynchronous.
  let step = steps.next();
  for (; !step.done; step = steps.next()) {
    const { emulator, until, done } = step.value;
    await driverOf(emulator).advance((until - emulator.clock.now) / 1000, done);
  }
  return step.value;
}

async function drillInChildProcesses(
  topology: Topology,
  drillOptions: DrillOptions,
  { message, poison, environment, ioLimit, forward, forwardDynamoDb }: DrillTestOptions,
  settings: Settings | undefined,
): Promise<DrillResult[]> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few tests need it
  const { drillOwnCode } = require('../../own-code/drills') as typeof import('../../own-code/drills');
  const samples = {
    body: message && ((n: number): string => bodyOf(message(n))),
    poison: poison === undefined ? undefined : bodyOf(poison),
  };
  const patience = optionalSeconds(ioLimit, 'ioLimit');
  const { results } = await drillOwnCode(topology, drillOptions, {
    settings,
    environment,
    patience,
    forward,
    forwardDynamoDb,
    samplesOf: () => samples,
  });
  return results;
}

function withCures(result: DrillResult, report: DrillReport): DrillTestResult {
  const cures = report.curesOf(result).map(({ rule, part, fix }) => ({ rule, resource: part.logicalId, fix }));
  return { ...result, cures };
}

/** Each run of a drill has an emulator of its own. */
function oneDriverPerEmulator(ioLimit: number | undefined): DriverOf {
  const drivers = new WeakMap<Emulator, Driver>();
  return (emulator) => {
    const driver = drivers.get(emulator) ?? driverFor(emulator, ioLimit);
    drivers.set(emulator, driver);
    return driver;
  };
}

function describeProblem(result: DrillResult, report: DrillReport): string {
  const verb = result.verdict === 'fail' ? 'fails' : 'skips';
  return `${printable(result.queue.label)} ${verb} ${result.drill}. ${drillDetails(result, report)}`;
}

function queuesToDrill(topology: Topology, { queue, handler }: DrillTestOptions): readonly Queue[] {
  const all = drillableQueues(topology);
  const chosen = queue === undefined ? all : [findAmong(all, 'work queue', queue)];
  if (chosen.length === 0) throw new InputError('There is no work queue to drill.');
  if (!handler) return chosen;

  const consumed = chosen.filter((each) => pollersOf(each, topology).some(({ kind }) => kind === 'mapping'));
  if (consumed.length === 0) {
    throw new InputError(`No Lambda function consumes ${labelsOf(chosen)}, so the handler would never run.`);
  }
  if (consumed.length > 1) {
    throw new InputError(`Functions consume ${labelsOf(consumed)}. Say with queue which one the handler is for.`);
  }
  return consumed;
}

function labelsOf(queues: readonly Queue[]): string {
  return printable(queues.map(({ label }) => label).join(', '));
}

function realConsumerOf(options: DrillTestOptions, driverOf: DriverOf): RealConsumer | undefined {
  const { handler, message, poison = NOT_JSON, sideEffects, environment } = options;
  if (!handler || !message) return undefined;
  let sent = 0;
  return {
    handlerFor: (emulator, { arn }) =>
      realHandler(driverOf(emulator), emulator.topology.find('function', arn)!, handler, { environment }),
    healthyMessage: () => ({ body: bodyOf(message(++sent)) }),
    poisonBody: bodyOf(poison),
    sideEffects: sideEffects && ((): string[] => sideEffects().map((effect) => JSON.stringify(effect) ?? 'undefined')),
  };
}
