import { describeReason, Dialect, Reason } from '../dialects/dialect';
import { DetailedStep, ManualStep, PlainStep } from '../manual-step';

const PLAIN_STEPS: Readonly<Record<PlainStep, Reason>> = {
  'add-fifo-suffix': 'Add .fifo to the name.',
  'remove-one-of-two': 'Remove one of the two.',
  'rename-one': 'Rename one of them, or leave the name to CloudFormation.',
  'merge-mappings': 'Merge the two mappings; one can hold several filters.',
  'break-dependency-cycle':
    'Replace one reference with an ARN built from a fixed name, ' +
    'or limit the policy by aws:SourceAccount in place of aws:SourceArn.',
  'use-queue-arn': 'Use Fn::GetAtt with the Arn of the queue.',
  'use-queue-url': 'Use Ref on the queue.',
  'refer-to-resource': 'Refer to the resource with Ref or Fn::GetAtt, whichever gives its ARN.',
  'use-target-in-region': 'Use one in the same Region. A topic or a second bus can carry the events on from there.',
  'give-target-role': "Give the target a RoleArn that may send, and admit that role in the target's policy.",
  'merge-subscriptions': 'Merge the two subscriptions; a filter policy can hold alternatives under $or.',
  'declare-subscription': 'Declare it as an AWS::SNS::Subscription of its own.',
  'merge-filters': 'Merge the filters: a field takes a list of values, and $or takes alternatives.',
  'split-rule': 'Move some targets to a second rule with the same pattern, or fan out through a topic.',
  'give-pattern-or-schedule': 'Give it one of the two.',
  'correct-schedule': 'Write it as rate(1 hour), rate(5 minutes) or cron(0 8 * * ? *), with ? for one of the two days.',
  'give-json-input': 'Write it as JSON; a plain text needs double quotes around it.',
  'use-s3-event': 'Use an event such as s3:ObjectCreated:* or s3:ObjectRemoved:Delete.',
  'notify-for-each-filter': 'Use one notification for each prefix or suffix.',
  'separate-key-filters': 'Give them prefixes or suffixes that exclude each other, or notify one topic and fan out.',
  'use-queue-in-region': 'Use a queue in the same Region.',
  'use-local-dead-letter-queue': 'Use a dead-letter queue in the same account and Region.',
  'use-separate-dead-letter-queue': (dialect) => `Point ${dialect.nameOf('queue.redrive')} at a separate queue.`,
  'correct-waiver': 'Use the id that the finding shows.',

  'widen-boundary': 'Allow that in the policy that is the permissions boundary of the role.',
  'permit-invocation':
    'Add an AWS::Lambda::Permission for that service, on the same function, alias or version, ' +
    'with the ARN of the topic or rule as its SourceArn.',
  'narrow-deny': 'Narrow or remove the Deny statement.',
  'name-principals':
    'Name the principals, or add a condition on aws:SourceArn, aws:SourceAccount or aws:PrincipalOrgID.',
  'limit-source': 'Add a condition on aws:SourceArn or aws:SourceAccount.',
  'align-policies': (dialect) =>
    'Give each of them the same document, with all the statements. ' +
    `Before you remove one, deploy it with ${describeRetainedPolicy(dialect)}: ` +
    'deleting any of them clears the whole policy.',
  'list-topic-actions': 'List the actions, such as sns:Publish.',
  'give-unique-sids': 'Give each statement a Sid of its own.',
  'name-one-resource': 'Give each queue or topic a policy resource of its own.',
  'merge-statements':
    'Merge the statements that differ only in their source: aws:SourceArn takes a list or a pattern, ' +
    'and aws:SourceAccount covers a whole account.',
  'admit-accounts': 'Admit accounts, or an organization by aws:PrincipalOrgID.',
  'drop-conditions': 'Give that statement fewer conditions.',
  'split-statement': 'Split that statement in two.',
  'use-symmetric-key': (dialect) => `Use a key whose ${dialect.nameOf('key.spec')} is SYMMETRIC_DEFAULT.`,

  'cover-unknown-processing': (dialect) =>
    `Set ${dialect.nameOf('queue.visibilityTimeout')} above the time that a consumer needs.`,
  'lower-receive-count': (dialect) => `Lower ${dialect.nameOf('queue.maxReceiveCount')}.`,
  'rewire-backoff': 'Make it the dead-letter queue of exactly one queue, and give it a dead-letter queue of its own.',
  'remove-backoff': (dialect) => `Remove the backoff, and raise ${dialect.nameOf('queue.maxReceiveCount')}.`,
  'consume-waiting-queue': 'Add or enable its event source mapping.',

  'report-batch-failures': (dialect) =>
    `Add ${dialect.spellValue('mapping.reportsBatchItemFailures', true)} ` +
    `to ${dialect.nameOf('mapping.reportsBatchItemFailures')} and return batchItemFailures from the handler, ` +
    `or set ${dialect.nameOf('poller.batchSize')} to 1.`,
  'keep-target-failures':
    'Let the pipe wait for its target with REQUEST_RESPONSE, which a function or an Express workflow allows. ' +
    'Or have the target send what it fails on to a dead-letter queue.',
  'free-concurrency': (dialect) => `Raise or remove ${dialect.nameOf('function.reservedConcurrency')}.`,
  'replace-pipe-or-free-concurrency': (dialect) =>
    `Remove ${dialect.nameOf('function.reservedConcurrency')}, or replace the pipe by an event source mapping ` +
    `with ${dialect.nameOf('mapping.maximumConcurrency')}.`,
  'fit-batch-in-timeout': (dialect) =>
    `Lower ${dialect.nameOf('poller.batchSize')}, ` +
    `or raise ${dialect.nameOf('function.timeout')} and the visibility timeout with it.`,
  'run-more-consumers': 'Let more consumers run at once.',
  'use-more-groups': 'Send with a MessageGroupId for each thing that needs its own order, or use a standard queue.',
  'give-each-consumer-a-queue':
    'Give each consumer a queue of its own, and filter in the subscription or rule that feeds it.',
  'filter-elsewhere': 'If they matter, filter before the queue or in the handler.',
  'nest-filter-under-body': 'Nest the fields of the payload under "body".',
  'deliver-raw': (dialect) => `Turn on ${dialect.nameOf('subscription.rawDelivery')} on the subscription.`,

  'subscribe-a-queue': 'Subscribe a queue, and consume from that.',
  'match-topic-type': 'Make the topic FIFO, or the queue standard.',
  'use-standard-target': 'Use a standard queue or topic, or go through an EventBridge rule.',
  'give-message-group': (dialect) => `Set ${dialect.pathOf('producer.messageGroupId')} on the target.`,
  'send-message-group': () => 'Give the request a MessageGroupId, or send to a standard queue or topic.',
  'send-deduplication-id': (dialect) =>
    `Give the request a MessageDeduplicationId, or set ${dialect.nameOf('queue.contentBasedDeduplication')} to true.`,
  'grant-or-drop-queue': () =>
    'Allow the role sqs:SendMessage on the queue if the program sends, ' +
    'or sqs:ReceiveMessage and sqs:DeleteMessage if it polls. If it does neither, remove the variable.',
  'deduplicate-by-body': (dialect) =>
    `Set ${dialect.nameOf('queue.contentBasedDeduplication')} to true, ` +
    'and make sure that distinct events have distinct bodies.',
  'subscribe-as-owner': "Declare the subscription in the queue's account, and allow that account sns:Subscribe.",
  'add-failure-destination': 'Give the function an OnFailure destination, or put a queue in front of it.',
  'refer-to-key': 'Refer to the key with Fn::GetAtt and its Arn, or name an alias as alias/NAME.',
  'use-fifo-queue': 'Use a FIFO queue if the consumer relies on order.',
  'filter-on-body': (dialect) =>
    `Set ${dialect.nameOf('subscription.filterScope')} to MessageBody, and nest the policy as the body is nested.`,
  'use-wildcard-operator': 'Use the prefix, suffix or wildcard operator.',
  'drop-asterisk': 'Give the bare prefix or suffix, such as "uploads/" or ".jpg".',
  'send-bucket-events': 'Give the bucket NotificationConfiguration.EventBridgeConfiguration.',
  'use-default-bus': 'Put the rule on the default bus, or add a rule there that forwards the events.',
  'avoid-two-opt-in-regions': "Subscribe a queue in the topic's Region, or in one that is enabled by default.",

  'use-whole-minutes': (dialect) => `Set ${dialect.nameOf('alarm.period')} to a multiple of 60.`,
  'shorten-evaluation': (dialect) =>
    `Lower ${dialect.nameOf('alarm.evaluationPeriods')} or ${dialect.nameOf('alarm.period')}.`,
  'stay-quiet-when-empty': 'Use GreaterThanThreshold, with a threshold that an empty queue stays under.',
  'scale-in-on-queue':
    'Scale in only on visible plus in-flight messages, or have each task turn on scale-in protection during a job.',
  'fill-missing-data': 'Wrap the metric in FILL(metric, 0), or alarm on the depth itself.',
  'join-alarms-with-or': 'Join the alarms with OR.',
  'use-standard-topic': 'Use a standard topic.',
};

export function describeManualStep(step: ManualStep, dialect: Dialect): string {
  return isDetailed(step) ? describeDetailedStep(step, dialect) : describeReason(PLAIN_STEPS[step.step], dialect);
}

/** What keeps a policy live when its resource leaves the template. */
export function describeRetainedPolicy(dialect: Dialect): string {
  return `${dialect.nameOf('policy.retainedOnDelete')} ${dialect.spellValue('policy.retainedOnDelete', true)}`;
}

function isDetailed(step: ManualStep): step is DetailedStep {
  return !Object.hasOwn(PLAIN_STEPS, step.step);
}

function describeDetailedStep(step: DetailedStep, dialect: Dialect): string {
  switch (step.step) {
    case 'choose-in-range': {
      const unit = step.unit ? ` ${step.unit}` : '';
      return `Set ${dialect.pathOf(step.setting)} to a whole number from ${step.min} to ${step.max}${unit}.`;
    }
    case 'choose-one-of':
      return `Set ${dialect.pathOf(step.setting)} to ${step.choices.join(' or ')}.`;
    case 'give-type':
      return `Set ${dialect.pathOf(step.setting)} to ${step.type === 'number' ? 'a number' : 'true or false'}.`;
    case 'add-property':
      return `Add ${step.written}.`;
    case 'raise-to':
      return `Set ${step.written} to ${step.least} or more.`;
    case 'respell':
      return `Spell it ${step.property}.`;
    case 'give-only-fields':
      return `Give it ${step.fields.join(' and ')}, spelt just so, and nothing else.`;
    case 'use-valid-name':
      return `Use 1 to ${step.maxLength} letters, digits, hyphens and underscores.`;
    case 'make-fifo-or-drop-suffix':
      return `Make the ${step.of} FIFO, or drop the suffix.`;
    case 'use-dead-letter-queue-of-type':
      return `Use a ${step.fifo ? 'FIFO' : 'standard'} dead-letter queue.`;
    case 'list-source-queues':
      return `List 1 to ${step.most} source queues with byQueue, and none otherwise.`;
    case 'admit-source-queue': {
      const list = dialect.nameOf('queue.redriveSources');
      return `Use byQueue with the ARN of ${step.source.label} in ${list}, or allowAll.`;
    }
    case 'correct-filter': {
      const advice = `Correct ${dialect.nameOf(step.setting)}: every key takes a list of values or operators.`;
      if (step.setting !== 'subscription.filterPolicy') return advice;
      return `${advice} Nested keys need ${dialect.nameOf('subscription.filterScope')} MessageBody.`;
    }
    case 'allow-or-end-recursion':
      return (
        `Set ${dialect.nameOf('function.allowsRecursion')} ` +
        `to ${dialect.spellValue('function.allowsRecursion', true)} ` +
        `if the loop is meant; otherwise take ${step.action} from the role.`
      );
    case 'match-fields':
      return step.fields.length > 0
        ? `Nest the filter as the message is nested. At that level it has ${step.fields.join(', ')}.`
        : 'Nest the filter as the message is nested.';
    case 'match-values':
      return `Match ${step.values.map((value) => JSON.stringify(value)).join(' or ')}.`;
    case 'replace-aws-managed-key': {
      const withoutKey =
        step.of === 'queue'
          ? `Use ${dialect.nameOf('queue.serviceManagedEncryption')} in place of ${dialect.nameOf('queue.key')}`
          : `Remove ${dialect.nameOf('topic.key')}`;
      return `${withoutKey}, or use a customer key whose policy admits the sender.`;
    }
    case 'wait-for-policy':
      return (
        `Give the bucket ${dialect.nameOf('bucket.dependencies')}: ${step.policy.logicalId}. ` +
        'In the policy, name the bucket by a fixed name or limit it by aws:SourceAccount.'
      );
    case 'use-sqs-metric':
      return `Use a metric of SQS, such as ${step.examples.join(' or ')}.`;
    case 'name-queue-in-dimension': {
      const queue = step.queue?.logicalId ?? 'Queue';
      return `Give one dimension, QueueName, with Fn::GetAtt ${queue}.QueueName as its value.`;
    }
    case 'switch-on':
      return `Wherever the messages matter, deploy and check with ${step.parameter}=${step.value ?? 'VALUE'}.`;
    case 'scale-on-sum':
      return `Scale on ${step.metricNames.join(' plus ')}.`;
  }
}
