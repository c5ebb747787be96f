import { bodyChanges } from './bodies';
import { Change, Diff } from './change';
import { collisions } from './collisions';
import { drillChanges } from './drills';
import { endpointChanges } from './endpoints';
import { lockedExports } from './exports';
import { findingChanges } from './findings';
import { idempotencyChanges } from './idempotency';
import { lifecycleChanges } from './lifecycle';
import { Pair } from './match';
import { withSecretsMasked } from './no-echo';
import { Pairing } from './pairing';
import { policyChanges } from './policies';
import { productionSides, withProductionChanges } from './production';
import { ranked } from './ranking';
import { withRemainder } from './remainder';
import { rolloutChanges } from './rollout';
import { settingChanges } from './settings';
import { touchedQueues } from './touched';
import { wiringChanges } from './wiring';
import { causeKey } from '../aws/cause';
import { Unknown } from '../aws/unknown';
import { DrillOptions, DrillResult, runDrills } from '../drills';
import { check, CheckOptions, UncheckedPart } from '../rules';
import { Topology } from '../topology';
import { listFacts } from '../topology/facts';
import { withReasonsMasked } from '../topology/secrets';

export * from './change';

type DiffDrillOptions = Omit<DrillOptions, 'queues'>;

export interface DiffOptions {
  readonly checks?: CheckOptions;
  /** False runs none. */
  readonly drills?: DiffDrillOptions | false;
}

/** What deploying `after` over `before` does. Stacks of the same name are the same stack. */
export function diff(before: Topology, after: Topology, { checks, drills = {} }: DiffOptions = {}): Diff {
  const pairing = new Pairing(before, after);
  // The rules judge production themselves.
  const findings = findingChanges({ before: check(before, checks), after: check(after, checks) }, pairing);
  const unread: UncheckedPart[] = [...before.gaps, ...after.gaps, ...findings.notCompared];
  let changes = changesBetween(pairing, findings.changes, drills);

  const production = productionSides(pairing);
  if (production instanceof Unknown) {
    const { cause, reason } = production;
    unread.push(...after.all('queue').map((part) => ({ part, cause, reason })));
  } else if (production) {
    const quietDrills = drills && { ...drills, onProgress: undefined };
    changes = withProductionChanges(changes, changesBetween(production.pairing, [], quietDrills), pairing, production);
  }
  const distinct = new Map(unread.map((gap) => [`${gap.part.label} ${causeKey(gap.cause)}`, gap]));
  return {
    changes: ranked(changes),
    notCompared: withReasonsMasked([...distinct.values()], [...before.givenSecrets, ...after.givenSecrets]),
    facts: listFacts(after.facts),
  };
}

function changesBetween(
  pairing: Pairing,
  ofFindings: readonly Change[],
  drills: DiffDrillOptions | false,
): readonly Change[] {
  const changes = [
    ...collisions(pairing),
    ...lockedExports(pairing),
    ...lifecycleChanges(pairing),
    ...rolloutChanges(pairing),
    ...policyChanges(pairing),
    ...wiringChanges(pairing),
    ...settingChanges(pairing),
    ...endpointChanges(pairing),
    ...bodyChanges(pairing),
    ...idempotencyChanges(pairing),
    ...ofFindings,
    ...(drills ? drillChanges(drillBoth(pairing, drills), pairing) : []),
  ];
  return withSecretsMasked(withRemainder(changes, pairing), pairing);
}

/** Progress counts the queues of both sides together. */
function drillBoth(pairing: Pairing, options: DiffDrillOptions): Pair<DrillResult[]> {
  const queues = touchedQueues(pairing);
  const total = queues.before.length + queues.after.length;
  let done = 0;
  const drill = (side: 'before' | 'after'): DrillResult[] =>
    runDrills(pairing[side], {
      ...options,
      queues: queues[side],
      onProgress: (_done, _total, queue) => options.onProgress?.(++done, total, queue),
    });
  return { before: drill('before'), after: drill('after') };
}
