import { DEPTH_METRIC, IN_FLIGHT_METRIC } from '../../aws/sqs/metric-names';
import { manualStep } from '../../fixes';
import { blindScaleInsBy } from '../../topology/scale-in';
import { defineRule } from '../rule';

const SCALE_ON_BOTH = manualStep({ step: 'scale-on-sum', metricNames: [DEPTH_METRIC, IN_FLIGHT_METRIC] });

export const scaleInIgnoresInFlight = defineRule({
  id: 'scale-in-ignores-in-flight',
  severity: 'warning',
  impact: 'lost',
  drill: 'burst',
  summary: 'Workers are scaled in without regard to the messages that they hold',
  explanation:
    'A message that is being worked on is not visible, ' +
    'so the queue looks empty and the worker is stopped in the middle of the last job. ' +
    'The same goes for an ECS service that is scaled in on CPU or memory, as a job that waits uses neither, ' +
    'unless its tasks may protect themselves or another tracking policy counts the messages in flight.',
  on: ['alarm', 'scaling'],
  *judge(part, topology) {
    for (const { loadMetric, queues } of blindScaleInsBy(part, topology)) {
      yield {
        part,
        related: queues,
        reason: loadMetric
          ? `${part.label} scales in on ${loadMetric}, which says nothing of the messages in hand, ` +
            `so a worker of ${queues[0].label} can be stopped in the middle of a job.`
          : `${part.label} scales in on visible messages alone, so a worker can be stopped while it holds one.`,
        fix: loadMetric ? manualStep('scale-in-on-queue') : SCALE_ON_BOTH,
      };
    }
  },
});
