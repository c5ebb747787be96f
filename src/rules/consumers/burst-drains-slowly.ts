import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { manualStep } from '../../fixes';
import {
  BURST_GROUPS,
  DEFAULT_BURST,
  DEFAULT_PROCESSING_TIME,
  mostAtOnce,
  processingTimeOf,
} from '../../topology/pace';
import { fixedGroupsOf } from '../../topology/producers';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const burstDrainsSlowly = defineRule({
  id: 'burst-drains-slowly',
  severity: 'info',
  impact: 'margin',
  drill: 'burst',
  summary: 'A burst takes so long to drain that it looks like an outage',
  explanation:
    'A FIFO queue serves each message group one batch at a time, so a constant group ID makes it slow. An alarm on ' +
    'age then fires although nothing has failed. The rule assumes a burst of 100 messages.',
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    if (holdsFailures(queue, topology)) return;
    const objectives = objectivesOf(queue);
    const fixedGroups = queue.fifo === true ? fixedGroupsOf(queue, topology) : undefined;
    if (!fixedGroups && objectives.burst === undefined) return;

    const size = objectives.burst ?? DEFAULT_BURST;
    const consumers = mostAtOnce(queue, topology);
    const groups = queue.fifo === true ? (fixedGroups?.length ?? BURST_GROUPS) : Infinity;
    const atOnce = Math.min(consumers, groups);
    const each = processingTimeOf(queue, topology, objectives) ?? DEFAULT_PROCESSING_TIME;
    const drainsIn = Math.ceil(size / atOnce) * each;
    if (drainsIn <= objectives.pageWithin.seconds) return;

    const isHeldByGroups = groups <= consumers;
    const limit = isHeldByGroups
      ? `${queue.label} gets its messages in ${plural(groups, 'group')}`
      : `${queue.label} has ${plural(consumers, 'consumer')} at work at once`;
    yield {
      part: queue,
      reason: `${limit}, so a burst of ${plural(size, 'message')} takes about ${formatDuration(drainsIn)} to drain.`,
      fix: manualStep(isHeldByGroups ? 'use-more-groups' : 'run-more-consumers'),
    };
  },
});
