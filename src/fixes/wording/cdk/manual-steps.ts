/** The manual steps that read differently in CDK. */
import { constructCode, nameConstruct, takesL2Props, variableFor } from './code';
import { describeEdits, DURATIONS, l2Value, settingEdit } from './settings';
import { CdkAuthorship } from '../../authorship';
import { CDK } from '../../dialects/cdk';
import { ManualStep, PlainStep } from '../../manual-step';
import { constructOf } from '../../part-name';
import { Setting } from '../../setting';

/** For a construct of any level. Each follows "On the construct,". */
const FOR_ANY_CONSTRUCT: Readonly<Partial<Record<PlainStep, string>>> = {
  'use-queue-arn': 'use the queueArn of the queue, or the attrArn of a CfnQueue.',
  'use-queue-url': 'use the queueUrl of the queue, or the ref of a CfnQueue.',
  'refer-to-resource': 'use the attribute that holds the ARN, such as `queue.queueArn` or `topic.topicArn`.',
  'refer-to-key': 'refer to the key by `key.keyArn`, or name an alias as alias/NAME.',
  'declare-subscription': 'leave it out, and declare it as an sns.Subscription of its own.',
  'align-policies':
    'give each of its policies all the statements. Before you remove one, deploy it with ' +
    '`applyRemovalPolicy(RemovalPolicy.RETAIN)`: deleting any of them clears the whole policy.',
  'limit-source':
    "give the statement `conditions: { ArnEquals: { 'aws:SourceArn': sourceArn } }`, or one on aws:SourceAccount.",
  'name-principals':
    'give the statement `principals: [new iam.ArnPrincipal(roleArn)]`, ' +
    'or conditions on aws:SourceArn, aws:SourceAccount or aws:PrincipalOrgID.',
};

/** For an L2 whose props the app chooses. */
const FOR_L2: Readonly<Partial<Record<PlainStep, string>>> = {
  'give-message-group': "give the target `messageGroupId: 'all'`, or another group.",
  'add-fifo-suffix': 'end the name with .fifo, or leave the name out.',
  'give-pattern-or-schedule': 'set eventPattern or schedule.',
  'correct-schedule':
    "set `schedule: events.Schedule.rate(Duration.hours(1))` or `events.Schedule.cron({ minute: '0', hour: '8' })`.",
  'use-symmetric-key': 'use a key with `keySpec: kms.KeySpec.SYMMETRIC_DEFAULT`.',
  'use-fifo-queue': 'use a queue with `fifo: true` if the consumer relies on order.',
  'match-topic-type': 'give the topic `fifo: true`, or make the queue standard.',
  'deliver-raw': 'give the subscription that feeds the queue `rawMessageDelivery: true`.',
  'filter-on-body': 'use filterPolicyWithMessageBody in place of filterPolicy, nested as the body is nested.',
  'nest-filter-under-body':
    'nest the fields of the payload under body: `filters: [lambda.FilterCriteria.filter({ body: fields })]`.',
  'add-failure-destination':
    'give the function `onFailure: new destinations.SqsDestination(queue)`, or put a queue in front of it.',
  'send-bucket-events': 'keep the pattern, and give the bucket `eventBridgeEnabled: true`.',
  'use-default-bus': 'remove eventBus, or add a rule on the default bus that forwards the events.',
  'stay-quiet-when-empty':
    'set `comparisonOperator: cloudwatch.ComparisonOperator.GREATER_THAN_THRESHOLD`, ' +
    'with a threshold that an empty queue stays under.',
  'fill-missing-data':
    "wrap the metric in a cloudwatch.MathExpression with `expression: 'FILL(metric, 0)'`, " +
    'or alarm on the depth itself.',
  'join-alarms-with-or': 'join the alarms with `cloudwatch.AlarmRule.anyOf(...alarms)`.',
};

/** Undefined for a step whose usual words serve. */
export function describeCdkStep(step: ManualStep, construct: CdkAuthorship): string | undefined {
  const on = (advice: string | undefined): string | undefined => advice && `On ${nameConstruct(construct)}, ${advice}`;
  const isL2 = takesL2Props(construct);
  switch (step.step) {
    case 'report-batch-failures': {
      const edit = settingEdit(construct, 'mapping.reportsBatchItemFailures', true);
      return describeEdits([edit], ' and return batchItemFailures from the handler, or use a batch size of 1');
    }
    case 'deduplicate-by-body': {
      const of = construct.type === 'AWS::SNS::Topic' ? 'topic' : 'queue';
      const edit = settingEdit(construct, `${of}.contentBasedDeduplication`, true);
      return describeEdits([edit], ', and make sure that distinct events have distinct bodies');
    }
    case 'allow-or-end-recursion':
      if (construct.type !== 'AWS::Lambda::Function') return undefined;
      return describeEdits(
        [settingEdit(construct, 'function.allowsRecursion', true)],
        ` if the loop is meant; otherwise remove its grant of ${step.action}`,
      );
    case 'choose-in-range': {
      if (!isL2 || !DURATIONS.has(step.setting)) return undefined;
      const [min, max] = [step.min, step.max].map((seconds) => l2Value(step.setting as Setting, seconds));
      return on(`set ${CDK.pathOf(step.setting)} to whole seconds from \`${min}\` to \`${max}\`.`);
    }
    case 'replace-aws-managed-key': {
      if (!isL2) return undefined;
      const withoutKey = step.of === 'queue' ? 'set `encryption: sqs.QueueEncryption.SQS_MANAGED`' : 'remove masterKey';
      return on(`${withoutKey}, or set ${CDK.nameOf(`${step.of}.key`)} to a kms.Key whose policy admits the sender.`);
    }
    case 'correct-filter':
      if (!isL2 || step.setting !== 'subscription.filterPolicy') return undefined;
      return on('build filterPolicy from sns.SubscriptionFilter. Nested keys need filterPolicyWithMessageBody.');
    case 'use-dead-letter-queue-of-type':
      return isL2 ? on(`use a dead-letter queue ${step.fifo ? 'with' : 'without'} \`fifo: true\`.`) : undefined;
    case 'admit-source-queue':
      return isL2
        ? on(`add ${step.source.label} to redriveAllowPolicy.sourceQueues, or remove the policy.`)
        : undefined;
    case 'wait-for-policy': {
      const policy = constructOf(step.policy);
      if (!policy) return undefined;
      return on(
        `call \`${constructCode(construct)}.node.addDependency(${constructCode(policy)})\`. ` +
          'In the policy, name the bucket by a fixed name or limit it by aws:SourceAccount.',
      );
    }
    case 'name-queue-in-dimension': {
      const queue = constructOf(step.queue);
      const attribute = queue?.level === 'L1' ? 'attrQueueName' : 'queueName';
      const name = `${queue ? constructCode(queue) : variableFor('Queue')}.${attribute}`;
      return on(
        isL2
          ? `set \`dimensionsMap: { QueueName: ${name} }\` in its metric.`
          : `give the metric \`dimensions: [{ name: 'QueueName', value: ${name} }]\`.`,
      );
    }
    default: {
      const plain = step.step as PlainStep;
      return on(FOR_ANY_CONSTRUCT[plain] ?? (isL2 ? FOR_L2[plain] : undefined));
    }
  }
}
