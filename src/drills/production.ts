/** Plays the drills again with the values of production, and joins the results to those of the defaults. */
import { DrillOptions } from './options';
import { drillableQueues } from './plan';
import { DrillResult, Outcome, outcomeOf } from './result';
import { runDrills } from './run-drills';
import { isKnown, Unknown } from '../aws/unknown';
import { Topology } from '../topology';
import { describeUnknowns } from './verdict/summary';
import { holdsInProduction, notFoundInProduction } from '../topology/environments';
import { Production } from '../topology/topology';

const BEST_FIRST: readonly Outcome[] = ['pass', 'skipped', 'warning', 'error'];

export interface ProductionDrillOptions extends DrillOptions {
  /** The results come from the consumers' own code. Production is played with models, which cannot excuse it. */
  readonly ranOwnCode?: boolean;
}

/**
 * Production decides, as it does in `check`. A drill that goes worse there takes that result, and an error that it
 * lacks is a warning, unless the deploy fails. Without a parameter that chooses the environment, nothing changes.
 *
 * @param options Without `queues`, the queues that only production has are drilled too.
 */
export function withProductionDrills(
  byDefault: readonly DrillResult[],
  topology: Topology,
  options: ProductionDrillOptions = {},
): readonly DrillResult[] {
  const production = topology.production();
  if (!production) return byDefault;
  const { topology: live, valuesByStack } = production;
  if (!isKnown(live)) return byDefault.map((result) => unsettledBy(live, result));

  const chosenIds = options.queues && new Set(options.queues.map(({ id }) => id));
  const queues = drillableQueues(live).filter(({ id }) => chosenIds?.has(id) ?? true);
  const inProduction = runDrills(live, { ...options, queues, onProgress: undefined });
  return joinedWithProduction(byDefault, inProduction, { topology, valuesByStack }, options);
}

/** As `withProductionDrills`, for a caller that has played production itself. */
export function joinedWithProduction(
  byDefault: readonly DrillResult[],
  inProduction: readonly DrillResult[],
  { topology, valuesByStack }: { topology: Topology } & Pick<Production, 'valuesByStack'>,
  options: ProductionDrillOptions = {},
): readonly DrillResult[] {
  // Reports know a queue by its identity in the topology that they were given.
  const usualQueues = new Map(topology.all('queue').map((queue) => [queue.id, queue]));
  const results = new Map(byDefault.map((result) => [keyOf(result), result]));
  for (const result of inProduction) {
    const played = { ...result, queue: usualQueues.get(result.queue.id) ?? result.queue };
    results.set(keyOf(result), joined(results.get(keyOf(result)), played, valuesByStack, options));
  }
  return [...results.values()];
}

function joined(
  usual: DrillResult | undefined,
  live: DrillResult,
  valuesByStack: Production['valuesByStack'],
  { ranOwnCode }: ProductionDrillOptions,
): DrillResult {
  if (!usual || badnessOf(live) > badnessOf(usual)) return withNote(live, holdsInProduction(live.queue, valuesByStack));
  const sparesProduction = usual.severity === 'error' && live.severity !== 'error' && usual.harm !== 'refused';
  if (!sparesProduction || ranOwnCode) return { ...usual, isUnsettled: usual.isUnsettled || live.isUnsettled };
  if (live.verdict === 'fail') return withNote(live, holdsInProduction(live.queue, valuesByStack));
  const lowered: DrillResult = { ...usual, severity: 'warning', isUnsettled: live.isUnsettled };
  return withNote(lowered, notFoundInProduction(live.queue, valuesByStack));
}

/** No drill passes while production cannot be read. */
function unsettledBy(unknown: Unknown, result: DrillResult): DrillResult {
  if (result.severity === 'error') return result;
  const unsettled = withNote(result, describeUnknowns('Production was not drilled', [unknown]).join(' '));
  const asSkipped = result.verdict === 'pass' && ({ verdict: 'skipped', headline: 'unknown' } as const);
  return { ...unsettled, ...asSkipped, isUnsettled: true, lacksOnlySubscribers: undefined };
}

function keyOf({ queue, drill }: DrillResult): string {
  return `${queue.id} ${drill}`;
}

function badnessOf(result: DrillResult): number {
  return BEST_FIRST.indexOf(outcomeOf(result));
}

function withNote(result: DrillResult, note: string): DrillResult {
  return { ...result, summary: `${result.summary} ${note}` };
}
