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
    'Scaling on visible messages, CPU or memory makes a busy worker look idle, so it is stopped in the middle of a ' +
    'job.',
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
