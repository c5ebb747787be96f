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
  summary: 'A function can send messages back to the queue that triggers it',
  explanation:
    'Lambda stops such a loop after 16 rounds, which breaks a function that re-sends on purpose. It never stops a ' +
    "loop through EventBridge. The rule reads the function's environment and role, not its code.",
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
