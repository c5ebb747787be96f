import { aws_iam as iam, aws_sqs as sqs, Lazy, Token } from 'aws-cdk-lib';
import { withoutCycle } from './cross-stack-sources';
import { mergeStatements } from './merge-statements';
import { withSourceAccount } from './open-rule-grants';
import { CfnPolicy, JsonStatement, policiesOf } from './policies';
import { isWithinQuotas } from './policy-quotas';
import { isJsonObject } from '../../../common/json';
import { Mark } from '../synthesis/mark';

const IS_REWRITTEN = new Mark('policyFitted');

/**
 * Rewrites a policy of the queue that must not be deployed as it is: one that ties two stacks to each other, admits any
 * account's rules, or exceeds a quota of SQS. Any other is left alone. No statement can be added afterwards, so this
 * runs last.
 */
export function makePoliciesDeployable(queue: sqs.Queue): void {
  for (const policy of policiesOf(queue).filter((each) => !IS_REWRITTEN.has(each))) {
    const original: unknown = policy.policyDocument;
    const statements = listedStatements(jsonOf(original));
    const needsCorrecting = statements.some((statement) => corrected(queue, policy, statement) !== statement);
    const needsMerging = statements.length > 1 && !isWithinQuotas(policy);
    if (!needsCorrecting && !needsMerging) continue;

    IS_REWRITTEN.set(policy, true);
    // Lazy, so that it keeps what an aspect adds to the original document.
    policy.policyDocument = Lazy.uncachedAny({ produce: () => rewrite(queue, policy, jsonOf(original)) });
  }
}

function corrected(queue: sqs.Queue, policy: CfnPolicy, statement: JsonStatement): JsonStatement {
  return withSourceAccount(queue, withoutCycle(policy, statement));
}

function rewrite(queue: sqs.Queue, policy: CfnPolicy, document: Record<string, unknown>): object {
  const statements = listedStatements(document).map((statement) => corrected(queue, policy, statement));
  return { ...document, Statement: mergeStatements(policy, statements) };
}

function jsonOf(document: unknown): Record<string, unknown> {
  const json: unknown = document instanceof iam.PolicyDocument ? document.toJSON() : document;
  return isJsonObject(json) ? json : {};
}

/** The document's statements, or none if any of them is chosen at deployment. */
function listedStatements({ Statement }: Record<string, unknown>): JsonStatement[] {
  const statements = [Statement ?? []].flat();
  const areAllKnown = statements.every((each) => isJsonObject(each) && !Token.isUnresolved(each));
  return areAllKnown ? (statements as JsonStatement[]) : [];
}
