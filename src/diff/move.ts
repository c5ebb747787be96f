import { Part } from '../topology';

/** Why CloudFormation takes the new part for another resource than the old, as a sentence. */
export function describeMove(before: Part, after: Part): string {
  return before.source.stack === after.source.stack
    ? `Its logical ID changes from ${before.logicalId} to ${after.logicalId}.`
    : `It moves from the stack ${before.source.stack} to ${after.source.stack}.`;
}
