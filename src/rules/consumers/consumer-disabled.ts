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
  summary: 'Every consumer of a queue is disabled',
  explanation:
    'Messages wait until they expire, and are never dead-lettered. This is a warning if the pause looks deliberate, ' +
    'as on a queue named for replays.',
  on: ['queue'],
  *judge(queue, topology) {
    const consumers = topology.consumersOf(queue);
    // A disabled consumer on a dead-letter queue is taken as a switch for replays.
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
