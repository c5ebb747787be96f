import { deployedStackOf } from './values/outputs';
import { hasPlaceholder, isKnown, Value } from '../aws/unknown';
import { Resolution } from '../template/resolve/resolve';
import { Queue, Topic } from '../topology';

/** The URL of a queue or the ARN of a topic. It may be made from a secret, so it is for calls and not for messages. */
export type AddressOf = (resource: Queue | Topic) => Value<string>;

export function addressesIn({ stacks }: Resolution): AddressOf {
  const deployedStacks = new Map(stacks.map((stack) => [stack.name, deployedStackOf(stack)]));
  return (resource) => {
    const written = resource.kind === 'queue' ? resource.url : resource.arn;
    const deployed = deployedStacks.get(resource.source.stack)?.resource(resource.logicalId);
    if (!deployed || (resource.named && !hasPlaceholder(written))) return written;
    return isKnown(deployed) ? deployed.physicalId : deployed;
  };
}
