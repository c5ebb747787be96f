import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { manualStep } from '../../fixes';
import { longestRunOf, recipientArnOf } from '../../topology';
import { known } from '../../topology/fault';
import { isOn, holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const batchOutlastsTimeout = defineRule({
  id: 'batch-outlasts-timeout',
  severity: 'error',
  impact: 'lost',
  drill: 'slow',
  summary: 'A full batch takes longer than its function may run',
  explanation:
    'Under load the function times out, and healthy messages are dead-lettered. The rule multiplies the batch size ' +
    'by the processing time that you set.',
  restsOn: ['poller.batchSize', 'function.timeout'],
  on: ['mapping', 'pipe'],
  *judge(poller, topology, objectivesOf) {
    const queue = topology.find('queue', poller.queueArn);
    const fn = topology.find('function', recipientArnOf(poller));
    const isAwaited = poller.kind === 'mapping' || poller.waits !== false;
    if (!queue || !fn || !isAwaited || !isOn(poller) || holdsFailures(queue, topology)) return;
    const { processingTime } = objectivesOf(queue);
    if (processingTime === undefined) return;

    const batchSize = known(poller.batchSize);
    const timeout = known(longestRunOf(fn));
    const batchTime = batchSize * processingTime;
    if (batchTime <= timeout) return;
    yield {
      part: poller,
      setting: 'poller.batchSize',
      related: [queue, fn],
      reason:
        `A batch of ${plural(batchSize, 'message')} takes ${formatDuration(batchTime)} at the processing time ` +
        `that you gave, but ${fn.label} times out after ${formatDuration(timeout)}.`,
      fix: manualStep('fit-batch-in-timeout'),
    };
  },
});
