import { setTo } from '../../fixes';
import { isPauseExcused } from '../../topology/pauses';
import { holdsFailures, isOn } from '../../topology/queue-use';
import { defineRule } from '../rule';
import { withSwitch } from '../switched-off';

export const consumerDisabled = defineRule({
  id: 'consumer-disabled',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'Every consumer of a work queue is switched off',
  explanation:
    'Nothing is received, so nothing is dead-lettered either: messages wait until they expire. ' +
    'A disabled consumer on a dead-letter queue is taken as a replay switch. ' +
    'A mapping that the default of a parameter switches off, or that a role in the stack may switch on, ' +
    'is a warning. ' +
    'So is one that looks paused on purpose: it, its function or its queue is named for a replay or the like, ' +
    'or nothing in the templates sends to the queue or watches it.',
  on: ['queue'],
  *judge(queue, topology) {
    const consumers = topology.consumersOf(queue);
    if (consumers.length === 0 || consumers.some(isOn) || holdsFailures(queue, topology)) return;
    const [first] = consumers;
    const setting = first.kind === 'pipe' ? 'pipe.enabled' : 'mapping.enabled';
    yield withSwitch(
      {
        part: first,
        setting,
        severity: isPauseExcused(queue, topology) ? 'warning' : 'error',
        related: [queue, ...consumers],
        reason:
          `The ${first.kind} is disabled and nothing else consumes ${queue.label}, ` +
          'so messages wait until they expire.',
        fix: setTo(setting, true),
      },
      first.kind === 'mapping' ? first.switchedOff : undefined,
    );
  },
});
