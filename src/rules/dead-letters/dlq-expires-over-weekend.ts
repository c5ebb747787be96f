import { SQS } from '../../aws/limits';
import { SHORTEST_SAFE_STAY, timeToDeadLetter } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { setTo } from '../../fixes';
import { Queue } from '../../topology';
import { pollersOf, shouldFlow } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const dlqExpiresOverWeekend = defineRule({
  id: 'dlq-expires-over-weekend',
  severity: 'info',
  impact: 'margin',
  drill: 'poison',
  summary: 'A dead letter can be read for less than two days',
  explanation:
    'A message that fails on Friday evening is gone by Monday. On a standard queue, time spent on retries counts ' +
    'against retention.',
  yieldsTo: ['dlq-retention-short', 'retention-short', 'retries-outlast-retention', 'redrive-cycle'],
  restsOn: ['queue.retention'],
  on: ['queue'],
  *judge(queue, topology) {
    if (shouldFlow(queue, topology) || pollersOf(queue, topology).length > 0) return;
    const retention = knownOr(queue.retention, SQS.retention.max);
    const sources = topology.failuresInto(queue).filter((source) => source.kind === 'queue');
    const ageOnArrival = queue.fifo === true ? 0 : Math.max(0, ...sources.map(secondsOfRetries));
    if (retention === SQS.retention.max || retention - ageOnArrival >= SHORTEST_SAFE_STAY) return;
    yield {
      part: queue,
      setting: 'queue.retention',
      reason:
        `The retention of ${queue.label} is ${formatDuration(retention)}, ` +
        'so a message that is parked on a Friday evening is gone by Monday.',
      fix: setTo('queue.retention', SQS.retention.max, 'keep-longest'),
    };
  },
});

function secondsOfRetries({ delay, visibilityTimeout, redrive }: Queue): number {
  return timeToDeadLetter({
    delay: knownOr(delay, 0),
    visibility: knownOr(visibilityTimeout, 0),
    maxReceiveCount: knownOr(knownOr(redrive, undefined)?.maxReceiveCount, 0),
  });
}
