import { SetGoal } from '../fix';

/** What follows the exact value that a fix gives, to say which other values would serve. */
const LEEWAY: Readonly<Partial<Record<SetGoal, string>>> = {
  'cover-processing': ', or more',
  'cover-six-timeouts': ', or more: six times the timeout plus the batching window',
  'reach-function-timeout': ', or more; AWS advises six times the timeout plus the batching window',
  'reach-minimum': ', or more',
  'stay-within-limit': ', or less',
  'keep-longest': ', which costs nothing more',
  'outlast-retries': ', or lower maxReceiveCount',
  'share-reservation': ', or less; or reserve more for the function',
};

export function leewayOf(goal: SetGoal | undefined): string {
  return (goal && LEEWAY[goal]) ?? '';
}
