import { manualStep } from '../../fixes';
import { isOn, keepsFailuresOfTarget } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const pipeDoesNotWait = defineRule({
  id: 'pipe-does-not-wait',
  severity: 'info',
  impact: 'lost',
  drill: 'poison',
  summary: 'A pipe deletes each message before its target has finished',
  explanation:
    'With FIRE_AND_FORGET, a message whose target then fails is neither retried by the queue nor dead-lettered. A ' +
    'failure destination on the function would keep it.',
  on: ['pipe'],
  *judge(pipe, topology) {
    if (pipe.waits !== false || !isOn(pipe) || keepsFailuresOfTarget(pipe, topology)) return;
    yield {
      part: pipe,
      related: [topology.find('queue', pipe.queueArn)],
      reason:
        `${pipe.label} does not wait for ${topology.labelOf(pipe.targetArn)}, ` +
        `so a message that fails there is not retried or parked by ${topology.labelOf(pipe.queueArn)}.`,
      fix: manualStep('keep-target-failures'),
    };
  },
});
