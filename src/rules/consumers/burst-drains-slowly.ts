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
  summary: 'A burst takes longer to drain than a page may take',
  explanation:
    'Only one consumer at a time can work on a FIFO message group, so producers that give a constant group ' +
    'make the queue serial, and an alarm on age cannot tell a burst from a stopped consumer. ' +
    'The rule counts 100 messages at the processing time. When `drill` is given a --burst, it judges every queue.',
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
