import { Change } from './change';
import { Pair } from './match';
import { lostKey } from './old-key';
import { Pairing } from './pairing';
import { isKnown, Value } from '../aws/unknown';
import { formatDuration } from '../common/duration';
import { CLOUDFORMATION, dialectOf } from '../fixes';
import { longestRunOf, Mapping, Queue } from '../topology';
import { isOn } from '../topology/queue-use';

/** Harm that comes from the deployment itself, although the old and the new templates may each be sound. */
export function rolloutChanges(pairing: Pairing): Change[] {
  return pairing.before.all('queue').flatMap((before) => {
    const after = pairing.same(before);
    if (!after) return [];
    const mappings = pairing.before.consumersOf(before).filter((consumer) => consumer.kind === 'mapping');
    return [
      ...mappings.flatMap((mapping) => visibilityGap({ before, after }, mapping, pairing)),
      ...lostKey({ before, after }, pairing),
    ];
  });
}

/**
 * With a queue and its function in two stacks, one is deployed first, and for a while the new setting of one meets the
 * old setting of the other. The stack that holds the mapping refers to the other, and so is deployed after it.
 */
function visibilityGap(queue: Pair<Queue>, mapping: Mapping, pairing: Pairing): Change[] {
  const fn = pairing.before.find('function', mapping.functionArn);
  if (!fn || !isOn(mapping) || fn.source.stack === queue.before.source.stack) return [];
  if (isShorter(queue.before.visibilityTimeout, longestRunOf(fn))) return [];
  const functionGoesFirst = mapping.source.stack === queue.before.source.stack;
  const visibility = functionGoesFirst ? queue.before.visibilityTimeout : queue.after.visibilityTimeout;
  const timeout = longestRunOf(functionGoesFirst ? (pairing.same(fn) ?? fn) : fn);
  if (!isKnown(visibility) || !isKnown(timeout) || visibility >= timeout) return [];

  const { label, source } = queue.after;
  const gap = functionGoesFirst
    ? `The timeout of ${fn.label} rises to ${formatDuration(timeout)}, ` +
      `above the ${formatDuration(visibility)} visibility timeout of ${label}, whose stack ${source.stack}`
    : `The visibility timeout of ${label} drops to ${formatDuration(visibility)}, ` +
      `below the ${formatDuration(timeout)} timeout of ${fn.label}, whose stack ${fn.source.stack}`;
  return [
    {
      kind: 'deployment',
      effect: 'unsafe',
      part: queue.after,
      subject: CLOUDFORMATION.nameOf('queue.visibilityTimeout'),
      message: `${gap} is deployed later. Meanwhile a message can be processed twice at once.`,
      fix: functionGoesFirst
        ? `Raise the ${dialectOf(queue.after).nameOf('queue.visibilityTimeout')} of ${label} in an earlier deployment.`
        : `Lower the ${dialectOf(fn).nameOf('function.timeout')} of ${fn.label} in an earlier deployment.`,
    },
  ];
}

function isShorter(first: Value<number>, second: Value<number>): boolean {
  return isKnown(first) && isKnown(second) && first < second;
}
