/** Advice on how to deploy a change, in the words of whoever wrote the part. */
import { constructCode, nameConstruct, quoted, resourceCode } from './cdk/code';
import { describeRetainedPolicy } from './manual-steps';
import { CLOUDFORMATION } from '../dialects/cloudformation';
import { constructOf, PartName, samOriginOf } from '../part-name';

const REFACTOR = 'move the resource with a stack refactor';

/** How to keep CloudFormation from taking the new part for another resource than the old. */
export function describeKeptId(before: PartName, after: PartName): string {
  if (before.source?.stack !== after.source?.stack) return `Keep it in ${before.source?.stack}, or ${REFACTOR}.`;
  const construct = constructOf(after);
  if (construct) {
    const code = `${resourceCode(construct)}.overrideLogicalId(${quoted(before.logicalId)})`;
    // The logical ID of a URL's subscription is shown without its secret, and so cannot be pasted.
    const override = /^\w+$/.test(before.logicalId) ? `call \`${code}\`` : 'use overrideLogicalId';
    return `On ${nameConstruct(construct)}, keep the old construct path, or ${override}, or ${REFACTOR}.`;
  }
  const origin = samOriginOf(before);
  if (!origin?.isGenerated) return `Keep the old logical ID, or ${REFACTOR}.`;
  const event = origin.eventType ? ` and the name of its event ${origin.keys[1]}` : '';
  return `Keep the logical ID ${origin.owner}${event}, from which SAM derives this one, or ${REFACTOR}.`;
}

/** What keeps a policy live when its resource leaves the template. It follows "deploy it with". */
export function describeRetention(policy: PartName): string {
  const construct = constructOf(policy);
  if (construct) return `\`${constructCode(construct)}.applyRemovalPolicy(RemovalPolicy.RETAIN)\``;
  const origin = samOriginOf(policy);
  return describeRetainedPolicy(CLOUDFORMATION) + (origin ? ` on ${origin.owner}` : '');
}
