import { aws_iam as iam, aws_sns as sns, aws_sqs as sqs, Token } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { parsePolicy, Statement } from '../../../aws/iam/policy';
import { areRivalPolicies } from '../../../aws/iam/rival-policies';
import { isKnown } from '../../../aws/unknown';
import { isJsonObject } from '../../../common/json';
import { synthesisError } from '../synthesis/errors';
import { ResourceIndex } from '../synthesis/resource-index';
import { cfnQueueOf, ownerPathOf } from '../synthesis/resources';
import { referencedResources, resolveLazy } from '../synthesis/tokens';

export type CfnPolicy = sqs.CfnQueuePolicy | sqs.CfnQueueInlinePolicy | sns.CfnTopicPolicy | sns.CfnTopicInlinePolicy;

/** A statement as it is written in a template. Its values may be tokens. */
export interface JsonStatement {
  readonly Sid?: string;
  readonly Effect?: string;
  readonly Principal?: { readonly Service?: unknown };
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
}

export function policiesOf(queue: sqs.Queue): CfnPolicy[] {
  const resource = cfnQueueOf(queue);
  const resources = ResourceIndex.of(queue);
  const queuesOf = (policy: sqs.CfnQueuePolicy): unknown[] => policy.queues;
  const queueOf = (policy: sqs.CfnQueueInlinePolicy): unknown[] => [policy.queue];
  return [
    ...resources.referringTo(resource, 'AWS::SQS::QueuePolicy', queuesOf),
    ...resources.referringTo(resource, 'AWS::SQS::QueueInlinePolicy', queueOf),
  ];
}

export function topicPoliciesOf(topic: sns.ITopic): CfnPolicy[] {
  const resources = ResourceIndex.of(topic);
  const namesTopic = (policy: CfnPolicy, arns: unknown): boolean =>
    referencedResources(policy, arns).some((resource) => resource.node.scope === topic);
  const policies = resources.all<sns.CfnTopicPolicy>('AWS::SNS::TopicPolicy');
  const inlinePolicies = resources.all<sns.CfnTopicInlinePolicy>('AWS::SNS::TopicInlinePolicy');
  return [
    ...policies.filter((policy) => namesTopic(policy, policy.topics)),
    ...inlinePolicies.filter((policy) => namesTopic(policy, policy.topicArn)),
  ];
}

export function statementsOf(policy: CfnPolicy): Statement[] {
  return parsePolicy(resolveLazy(policy, policy.policyDocument)).filter(isKnown);
}

/** Adds to a policy, whether its document is a `PolicyDocument` or plain JSON. */
export function addStatementTo(policy: CfnPolicy, statement: iam.PolicyStatement): void {
  if (policy.policyDocument instanceof iam.PolicyDocument) {
    policy.policyDocument.addStatements(statement);
    return;
  }
  const document: unknown = policy.policyDocument;
  if (!isJsonObject(document) || !isExtendable(document.Statement)) {
    throw synthesisError(
      policy.node.path,
      'policyDocument does not list its statements plainly, so none can be added. ' +
        'Write it as an iam.PolicyDocument, or as an object with a Statement array.',
    );
  }
  policy.policyDocument = { ...document, Statement: [document.Statement, statement.toStatementJson()].flat() };
}

function isExtendable(statements: unknown): boolean {
  return (
    !Token.isUnresolved(statements) &&
    (Array.isArray(statements) || (isJsonObject(statements) && 'Effect' in statements))
  );
}

/** A queue or topic holds one policy, and CloudFormation lets the last one written replace the others. */
export function rivalPolicyProblems(owner: IConstruct, policies: readonly CfnPolicy[]): string[] {
  if (policies.length < 2) return [];
  if (!areRivalPolicies(policies.map((policy) => resolveLazy(policy, policy.policyDocument)))) return [];
  const paths = policies.map((policy) => policy.node.path).join(' and ');
  return [
    `${paths} each set the whole policy, so whichever deploys last erases the other's statements. ` +
      mergeAdvice(owner, policies),
  ];
}

/** Synthesis cannot tell which of the policies is deployed, so the advice has to be safe for each case. */
function mergeAdvice(owner: IConstruct, policies: readonly CfnPolicy[]): string {
  const builtIn = policies.find(({ node }) => node.scope === owner.node.tryFindChild('Policy'));
  const kept = builtIn ?? policies[0];
  const [separate] = policies.filter((policy) => policy !== kept);
  const path = ownerPathOf(separate);
  const move = `Move the statements of ${path} to ${builtIn ? 'addToResourcePolicy()' : ownerPathOf(kept)}.`;
  const danger = `If ${path} is already deployed, deleting it would clear the live policy`;
  const retain = 'first deploy it with applyRemovalPolicy(RemovalPolicy.RETAIN), without this change';
  if (separate.stack !== kept.stack || separate.cfnResourceType !== kept.cfnResourceType) {
    return `${move} ${danger}: ${retain}.`;
  }
  const logicalId: string = separate.stack.resolve(separate.logicalId);
  return (
    `${move} ${danger}: call overrideLogicalId('${logicalId}') on ${kept.node.path}, which then takes its place. ` +
    `If both are deployed, ${retain}.`
  );
}
