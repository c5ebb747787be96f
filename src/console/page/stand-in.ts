import { confirmed } from './controls/inputs';
import { plural, printable } from '../../common/text';
import { GraphNode } from '../../pages/graph/graph';

/** A stand-in deletes what it consumes, so it gets messages that are already there only if the user agrees. */
export async function requireConsent(queue: GraphNode, messages: number): Promise<void> {
  if (messages === 0) return;
  const question = `Let a stand-in delete ${plural(messages, 'message')} of ${printable(queue.label)}?`;
  const isAgreed = await confirmed(question, 'Your code will not get what the stand-in consumes.', 'Delete');
  if (!isAgreed) throw new Error('Nothing was changed.');
}
