import { receivesToRideOut, visibilityBetweenTries } from './advice';
import { SQS } from '../../aws/limits';
import { BackoffSchedule, totalDelay } from '../../aws/sqs/backoff';
import { isKnown, knownOr } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { Assignment } from '../../fixes';
import { backoffBehind } from '../../topology/backoff';
import { holdsFailures } from '../../topology/queue-use';
import { severityAgainst } from '../missed-objective';
import { defineRule } from '../rule';

export const retriesTooBrief = defineRule({
  id: 'retries-too-brief',
  severity: 'info',
  impact: 'lost',
  drill: 'outage',
  summary: 'A short outage of a dependency dead-letters healthy messages',
  explanation:
    'All retries are used up before the dependency recovers. The rule asks for 10 minutes of retries. If you set ' +
    'your own objective, missing it is an error.',
  yieldsTo: ['redrive-cycle', 'max-receive-count-low'],
  restsOn: ['queue.visibilityTimeout', 'queue.redrive'],
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    const objectives = objectivesOf(queue);
    const needed = objectives.rideOut.seconds;
    const { visibilityTimeout } = queue;
    const count = knownOr(knownOr(queue.redrive, undefined)?.maxReceiveCount, undefined);
    // Other rules report a setting that is unknown or invalid.
    if (holdsFailures(queue, topology) || !count || !isKnown(visibilityTimeout)) return;
    const schedule = backoffBehind(queue, topology)?.schedule;
    const between = visibilityBetweenTries(queue, topology, objectives);
    if (secondsToLastTry(count, between, schedule) >= needed) return;

    const lastTryAfter = secondsToLastTry(count, visibilityTimeout, schedule);
    const receives = receivesToRideOut(queue, topology, objectives);
    const assignments: Assignment[] = [{ setting: 'queue.maxReceiveCount', value: receives }];
    // SQS limits the count, so a long time to ride out also needs longer between tries.
    const visibility = Math.ceil(needed / (receives - 1));
    if (visibility > between) {
      assignments.push({ setting: 'queue.visibilityTimeout', value: Math.min(visibility, SQS.visibilityTimeout.max) });
    }
    yield {
      part: queue,
      severity: severityAgainst(objectives.rideOut),
      setting: 'queue.maxReceiveCount',
      reason:
        `${queue.label} gives a failing message its last try after ${formatDuration(lastTryAfter)}, ` +
        `so a dependency that fails for ${formatDuration(needed)} parks healthy messages.`,
      fix: { kind: 'set', assignments, goal: assignments.length === 1 ? 'reach-minimum' : undefined },
    };
  },
});

function secondsToLastTry(receives: number, visibility: number, schedule: BackoffSchedule | undefined): number {
  // Jitter may take half off each wait of a backoff.
  const inBackoff = schedule ? schedule.rounds * receives * visibility + totalDelay(schedule) / 2 : 0;
  return (receives - 1) * visibility + inBackoff;
}
