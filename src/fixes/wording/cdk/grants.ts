/** Grants and policy statements, as calls on constructs. */
import { constructCode, l2Code, quoted, takesL2Props, variableFor } from './code';
import { CdkEdit, describeEdits, propEdit } from './settings';
import { CdkAuthorship } from '../../authorship';
import { Grantable, GrantFix, PolicyHolder, ServiceGrant } from '../../fix';
import { constructOf, FixContext } from '../../part-name';
import { overwriteWarning } from '../grants';

/** CDK's methods, each with the actions that it is advised for. */
const GRANT_METHODS: Readonly<Record<string, readonly string[]>> = {
  grantSendMessages: ['sqs:SendMessage'],
  grantConsumeMessages: [
    'sqs:ReceiveMessage',
    'sqs:DeleteMessage',
    'sqs:ChangeMessageVisibility',
    'sqs:GetQueueAttributes',
  ],
  grantPublish: ['sns:Publish'],
  grantInvoke: ['lambda:InvokeFunction'],
};

/** The attribute that holds the ARN of an L2, by the service in that ARN. */
const ARN_ATTRIBUTES: Readonly<Record<string, string>> = {
  sqs: 'queueArn',
  sns: 'topicArn',
  events: 'ruleArn',
  s3: 'bucketArn',
  cloudwatch: 'alarmArn',
};

/** Undefined where the policy to change is not one that an L2 writes. */
export function describeCdkGrant(fix: GrantFix, context: FixContext): string | undefined {
  const constructAt = (arn: string | undefined): CdkAuthorship | undefined => constructOf(context.partAt(arn));
  switch (fix.kind) {
    case 'grant-to-role':
    case 'grant-key-to-role': {
      const role = constructAt(fix.roleArn);
      if (!role) return undefined;
      const target = fix.kind === 'grant-to-role' ? fix.resource : fix.key;
      const construct = constructAt(target.arn);
      const call = grantCall(fix.actions, granteeCode(role));
      if (!call) return undefined;
      if (construct) return describeEdits([{ construct, verb: 'call', code: `${l2Code(construct)}.${call}` }]);
      return `On the construct that imports ${target.label}, call \`${call}\`.`;
    }
    case 'grant-in-key-policy': {
      const key = constructAt(fix.key.arn);
      const role = constructAt(fix.roleArn);
      const principal = fix.service ? servicePrincipal(fix.service) : role && `${granteeCode(role)}.grantPrincipal`;
      if (key?.level !== 'L2' || !principal) return undefined;
      const statement = statementCode(principal, fix.actions, "'*'");
      return describeEdits([{ construct: key, verb: 'call', code: `${constructCode(key)}.${addTo(statement)}` }]);
    }
    case 'grant-to-service':
      return describeStatement(fix, context, (arn) => serviceStatement(fix, fix.limitedTo, arn, context));
    case 'correct-service-grant':
    case 'replace-service-principal': {
      const advice = describeStatement(fix, context, (arn) => serviceStatement(fix, 'source', arn, context));
      return advice && `${advice} Remove the statement that was meant to allow this.`;
    }
    case 'deny-plain-http': {
      const construct = constructAt(fix.resource.arn);
      if (construct && takesL2Props(construct) && !separatePolicyOf(fix.resource, context)) {
        return withWarning(describeEdits([propEdit(construct, 'enforceSSL', 'true')]), fix);
      }
      const denial = ["effect: iam.Effect.DENY, conditions: { Bool: { 'aws:SecureTransport': 'false' } }"];
      return describeStatement(fix, context, (arn) =>
        statementCode('new iam.AnyPrincipal()', [fix.action], arn, denial),
      );
    }
  }
}

/** For a program that is given a queue's URL, and may do nothing with the queue. */
export function describeQueueGrants({ related }: FixContext): string | undefined {
  const constructs = related.map(constructOf);
  const queue = constructs.find((each) => each?.type === 'AWS::SQS::Queue');
  const role = constructs.find((each) => each?.type === 'AWS::IAM::Role');
  if (!queue || !role) return undefined;
  const call = (method: string): string => `${l2Code(queue)}.${method}(${granteeCode(role)})`;
  return describeEdits(
    [{ construct: queue, verb: 'call', code: call('grantSendMessages') }],
    ` if the program sends, or \`${call('grantConsumeMessages')}\` if it polls. ` +
      'If it does neither, remove the variable',
  );
}

function grantCall(actions: readonly string[], grantee: string): string | undefined {
  const [method] = Object.entries(GRANT_METHODS).find(([, all]) => actions.every((each) => all.includes(each))) ?? [];
  if (method) return `${method}(${grantee})`;
  // Only queues and keys take any action.
  const takesActions = actions.every((action) => /^(sqs|kms):/.test(action));
  return takesActions ? `grant(${grantee}, ${actions.map(quoted).join(', ')})` : undefined;
}

/** A function stands for the role that it made for itself. */
function granteeCode(role: CdkAuthorship): string {
  const isOfFunction = !role.library && role.steps.length > 0;
  return isOfFunction ? variableFor(role.holder) : l2Code(role);
}

interface PolicyChange {
  readonly resource: PolicyHolder;
  readonly createsPolicy?: boolean;
}

/** A queue holds one policy, so a statement goes into the policy resource that the app already has. */
function describeStatement(
  change: PolicyChange,
  context: FixContext,
  statementOn: (arnCode: string) => string,
): string | undefined {
  const { resource } = change;
  const holder = constructOf(context.partAt(resource.arn));
  const separate = separatePolicyOf(resource, context);
  const construct = separate ?? holder;
  if (!holder || construct?.level !== 'L2') return undefined;
  const statement = statementOn(arnCode(resource, context)!);
  const call = separate ? `document.addStatements(${statement})` : addTo(statement);
  const edit: CdkEdit = { construct, verb: 'call', code: `${constructCode(construct)}.${call}` };
  return withWarning(describeEdits([edit]), change);
}

/** A policy resource other than the one that the queue or topic makes for itself. */
function separatePolicyOf({ arn }: PolicyHolder, context: FixContext): CdkAuthorship | undefined {
  const policies = context.policiesOn(arn).map(constructOf);
  return policies.find((policy) => policy && policy.steps.at(-1) !== 'Policy');
}

function withWarning(advice: string, { resource, createsPolicy }: PolicyChange): string {
  return createsPolicy ? `${advice} ${overwriteWarning(resource)}` : advice;
}

function serviceStatement(
  { service, action, source }: ServiceGrant,
  limitedTo: 'source' | 'account',
  resourceArn: string,
  context: FixContext,
): string {
  const condition =
    limitedTo === 'account'
      ? "StringEquals: { 'aws:SourceAccount': Stack.of(this).account }"
      : `ArnEquals: { 'aws:SourceArn': ${arnCode(source, context) ?? 'sourceArn'} }`;
  return statementCode(servicePrincipal(service), [action], resourceArn, [`conditions: { ${condition} }`]);
}

function arnCode({ arn, label }: Grantable, context: FixContext): string | undefined {
  const construct = constructOf(context.partAt(arn));
  const service = arn.split(':')[2];
  if (!ARN_ATTRIBUTES[service]) return undefined;
  if (!construct) return label.includes(':') ? undefined : `${variableFor(label)}.${ARN_ATTRIBUTES[service]}`;
  const ofL1 = service === 'sns' ? 'attrTopicArn' : 'attrArn';
  return `${constructCode(construct)}.${construct.level === 'L2' ? ARN_ATTRIBUTES[service] : ofL1}`;
}

function servicePrincipal(service: string): string {
  return `new iam.ServicePrincipal(${quoted(service)})`;
}

function addTo(statement: string): string {
  return `addToResourcePolicy(${statement})`;
}

function statementCode(principal: string, actions: readonly string[], resource: string, more: string[] = []): string {
  const props = [
    `principals: [${principal}]`,
    `actions: [${actions.map(quoted).join(', ')}]`,
    `resources: [${resource}]`,
  ];
  return `new iam.PolicyStatement({ ${[...props, ...more].join(', ')} })`;
}
