/** Grants to a role that SAM generates, as entries of its owner's `Policies`. */
import { Fix } from '../../fix';
import { FixContext, PartName, samOriginOf } from '../../part-name';

interface PolicyTemplate {
  readonly name: string;
  /** The actions that it is advised for. */
  readonly actions: readonly string[];
  readonly parameter: 'QueueName' | 'TopicName' | 'KeyId';
}

const TEMPLATES: readonly PolicyTemplate[] = [
  { name: 'SQSSendMessagePolicy', actions: ['sqs:SendMessage'], parameter: 'QueueName' },
  {
    name: 'SQSPollerPolicy',
    actions: ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:ChangeMessageVisibility', 'sqs:GetQueueAttributes'],
    parameter: 'QueueName',
  },
  { name: 'SNSPublishMessagePolicy', actions: ['sns:Publish'], parameter: 'TopicName' },
  { name: 'KMSDecryptPolicy', actions: ['kms:Decrypt'], parameter: 'KeyId' },
];

/** Undefined unless the fix grants something to a generated role. */
export function describeSamGrant(fix: Fix, context: FixContext): string | undefined {
  if (fix.kind === 'manual' && fix.step === 'grant-or-drop-queue') return describeQueuePolicies(context);
  if (fix.kind !== 'grant-to-role' && fix.kind !== 'grant-key-to-role') return undefined;
  const origin = samOriginOf(context.partAt(fix.roleArn));
  // The role of a schedule's event has no `Policies`.
  if (!origin || origin.eventType) return undefined;

  const target = fix.kind === 'grant-to-role' ? fix.resource : fix.key;
  const part = context.partAt(target.arn);
  const template = TEMPLATES.find(({ actions }) => fix.actions.every((action) => actions.includes(action)));
  const policies = `the Policies of ${origin.owner}`;
  if (!part || !isWrittenBeside(part, context.partAt(fix.roleArn)!)) {
    return template
      ? `Add ${template.name} to ${policies}, with the ${template.parameter} of ${target.label}.`
      : `Add a Statement to ${policies} that allows ${fix.actions.join(' and ')} on ${target.label}.`;
  }
  return `Add \`${entryFor(template, fix.actions, part)}\` to ${policies}.`;
}

/** For a program that is given a queue's URL, and may do nothing with the queue. */
function describeQueuePolicies({ related: [queue, role] }: FixContext): string | undefined {
  const origin = samOriginOf(role);
  if (!origin) return undefined;
  const [sender, poller] = TEMPLATES.map((template) =>
    isWrittenBeside(queue, role) ? `\`${entryFor(template, [], queue)}\`` : template.name,
  );
  return (
    `Add ${sender} to the Policies of ${origin.owner} if it sends, or ${poller} if it polls. ` +
    'If it does neither, remove the variable.'
  );
}

function entryFor(template: PolicyTemplate | undefined, actions: readonly string[], { logicalId }: PartName): string {
  if (!template) {
    return `Statement: [{ Effect: Allow, Action: [${actions.join(', ')}], Resource: !GetAtt ${logicalId}.Arn }]`;
  }
  const { name, parameter } = template;
  const value = parameter === 'KeyId' ? `!Ref ${logicalId}` : `!GetAtt ${logicalId}.${parameter}`;
  return `${name}: { ${parameter}: ${value} }`;
}

/** Whether the file of the other part has this one's logical ID. */
function isWrittenBeside(part: PartName, other: PartName): boolean {
  return part.source?.stack === other.source?.stack && !samOriginOf(part)?.isGenerated;
}
