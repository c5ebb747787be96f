import { LAMBDA } from '../../aws/limits';
import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { Loop, loopsInto } from '../../topology/loops';
import { defineRule } from '../rule';

export const recursiveLoop = defineRule({
  id: 'recursive-loop',
  severity: 'warning',
  impact: 'lost',
  drill: 'delivery',
  summary: 'A function is set up to send to the queue that triggers it, or to what feeds that queue',
  explanation:
    'Lambda stops a chain of invocations through SQS, SNS or S3 after 16 rounds, ' +
    'so a function that waits by re-sending its message is cut off. It does not stop one through EventBridge. ' +
    'The rule looks for the queue, or a topic, bucket or bus that feeds it unfiltered, in the environment, ' +
    'and for the right to send in the role; it cannot see the code.',
  on: ['mapping'],
  *judge(mapping, topology) {
    const queue = topology.find('queue', mapping.queueArn);
    const fn = topology.find('function', mapping.functionArn);
    if (!queue || !fn) return;
    const loops = loopsInto(queue, fn, topology);
    if (loops.length === 0 || known(fn.allowsRecursion)) return;
    const loop = loops.find(({ isAllowed }) => known(isAllowed));
    if (!loop) return;
    yield {
      part: fn,
      related: [queue, mapping],
      reason: `${fn.label} consumes ${queue.label}, ${describeLoop(loop)}`,
      fix: manualStep({ step: 'allow-or-end-recursion', action: loop.action }),
    };
  },
});

function describeLoop({ through, entry }: Loop): string {
  const way =
    through === 'queue'
      ? 'is given its URL and may send to it'
      : `and is given and may write to the ${through} ${entry}, which feeds it`;
  const end =
    through === 'bus' ? 'nothing stops the loop' : `Lambda stops the loop after ${LAMBDA.recursionLimit} rounds`;
  return `${way}. If it does, ${end}.`;
}
