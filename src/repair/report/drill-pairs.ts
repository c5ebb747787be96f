import { groupBy } from '../../common/group-by';
import { DrillName, DrillResult, Outcome, outcomeOf } from '../../drills';
import { Queue } from '../../topology';
import { RepairPlan } from '../plan';

export interface DrillPair {
  readonly drill: DrillName;
  /** Undefined where the drill did not apply. */
  readonly before?: Outcome;
  readonly after: Outcome;
}

/** The drills of each queue that the repairs bear on, before and after them. */
export function drillPairsOf({ drills }: RepairPlan): { queue: Queue; pairs: DrillPair[] }[] {
  const keyOf = ({ drill, queue }: DrillResult): string => `${drill} ${queue.id}`;
  const earlier = new Map(drills.before.map((result) => [keyOf(result), outcomeOf(result)]));
  return [...groupBy(drills.after, ({ queue }) => queue)].map(([queue, results]) => ({
    queue,
    pairs: results.map((result) => ({
      drill: result.drill,
      before: earlier.get(keyOf(result)),
      after: outcomeOf(result),
    })),
  }));
}
