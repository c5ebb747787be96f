import {
  aws_events as events,
  aws_events_targets as targets,
  aws_iam as iam,
  aws_kms as kms,
  aws_s3 as s3,
  aws_s3_notifications as notifications,
  aws_scheduler as scheduler,
  aws_scheduler_targets as scheduled,
  aws_sns as sns,
  aws_sqs as sqs,
  Duration,
} from 'aws-cdk-lib';
import { SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import {
  arnOf,
  forThisAccount,
  keyGrants,
  newFunction,
  newStack,
  propsOfType,
  resources,
  statementsOf,
} from './support';
import { FifoWorkQueue, SafeQueue } from '../../src';

const rule = (queue, props = {}) =>
  new events.Rule(queue.stack, 'Hourly', {
    schedule: events.Schedule.rate(Duration.hours(1)),
    targets: [new targets.SqsQueue(queue, props)],
  });
const schedule = (queue) =>
  new scheduler.CfnSchedule(queue.stack, 'Hourly', {
    scheduleExpression: 'rate(1 hour)',
    flexibleTimeWindow: { mode: 'OFF' },
    target: {
      arn: queue.queueArn,
      roleArn: 'arn:aws:iam::111122223333:role/scheduler',
      sqsParameters: { messageGroupId: 'all' },
    },
  });
const bucket = (queue, props = {}) =>
  new s3.Bucket(queue.stack, 'Uploads', props).addObjectCreatedNotification(new notifications.SqsDestination(queue));
const topic = (queue) => new sns.Topic(queue.stack, 'Events').addSubscription(new SqsSubscription(queue));
const groupedRule = (queue) => rule(queue, { messageGroupId: 'all' });

test.each([
  ['events.amazonaws.com', rule],
  ['s3.amazonaws.com', bucket],
])('%s may send to a queue with a customer key', (service, produce) => {
  const queue = new SafeQueue(newStack(), 'Orders', { encryption: sqs.QueueEncryption.KMS });
  produce(queue);
  expect(statementsOf(queue)).toMatchObject([{ Effect: 'Allow', Principal: { Service: service } }, { Effect: 'Deny' }]);
  expect(keyGrants(queue.encryptionMasterKey, service)[0].Action).toEqual(
    expect.arrayContaining(['kms:Decrypt', 'kms:GenerateDataKey*']),
  );
});

test('a bucket and its queue share a key without the cycle that a plain queue has', () => {
  const share = (Queue) => {
    const stack = newStack();
    const key = new kms.Key(stack, 'Key');
    bucket(new Queue(stack, 'Orders', { encryptionMasterKey: key }), { encryptionKey: key });
    return keyGrants(key, 's3.amazonaws.com');
  };
  expect(() => share(sqs.Queue)).toThrow(/dependency cycle|ircular/);
  expect(share(SafeQueue)).toContainEqual(expect.objectContaining({ Condition: forThisAccount }));
});

test('a rule may use the key of the queue that takes its failures', () => {
  const stack = newStack();
  const failures = new SafeQueue(stack, 'Failures', { encryption: sqs.QueueEncryption.KMS });
  rule(new SafeQueue(stack, 'Orders'), { deadLetterQueue: failures });
  expect(keyGrants(failures.encryptionMasterKey, 'events.amazonaws.com')).toHaveLength(1);
});

test.each([
  ['function', (stack, deadLetterQueue) => newFunction(stack, 'Worker', 10, { deadLetterQueue })],
  [
    'schedule',
    (stack, deadLetterQueue) =>
      new scheduler.Schedule(stack, 'Hourly', {
        schedule: scheduler.ScheduleExpression.rate(Duration.hours(1)),
        target: new scheduled.SqsSendMessage(new SafeQueue(stack, 'Orders'), { deadLetterQueue }),
      }),
  ],
])('the role of a %s may use the key of the queue that takes its failures', (_, failInto) => {
  const stack = newStack();
  const failures = new SafeQueue(stack, 'Failures', { encryption: sqs.QueueEncryption.KMS });
  failInto(stack, failures);
  expect(
    propsOfType(stack, 'AWS::IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement),
  ).toContainEqual({
    Effect: 'Allow',
    Action: ['kms:Decrypt', 'kms:GenerateDataKey*'],
    Resource: arnOf(failures.encryptionMasterKey),
  });
});

test.each([
  ['rule', groupedRule],
  ['schedule', schedule],
])('a %s can feed a FIFO queue only with content deduplication', (_, produce) => {
  const feed = (props) => {
    const queue = new FifoWorkQueue(newStack(), 'Ledger', props);
    produce(queue);
    return resources(queue.stack);
  };
  expect(() => feed({})).toThrow(
    /\[Shop\/Ledger\] contentBasedDeduplication is off, but Shop\/Hourly\S* cannot send.*Deduplication: true/,
  );
  expect(() => feed({ contentBasedDeduplication: true })).not.toThrow();
});

test.each([
  ['a rule without a group', { contentBasedDeduplication: true }, rule, 'has no messageGroupId'],
  ['a bucket and a FIFO queue', { fifo: true }, bucket, 'S3 notifies only standard queues'],
  ['a standard topic and a FIFO queue', { fifo: true }, topic, 'is a standard topic'],
  [
    'a rule and the AWS-managed key',
    { encryption: sqs.QueueEncryption.KMS_MANAGED },
    rule,
    'a key that events.amazonaws.com cannot use',
  ],
  [
    'a bucket and the AWS-managed key',
    { encryption: sqs.QueueEncryption.KMS_MANAGED },
    bucket,
    'a key that s3.amazonaws.com cannot use',
  ],
])('synthesis fails for %s', (_, props, produce, problem) => {
  const queue = new SafeQueue(newStack(), 'Orders', props);
  produce(queue);
  expect(() => resources(queue.stack)).toThrow(problem);
});

test("a rule's other targets need no message group for the sake of a FIFO queue", () => {
  const queue = new FifoWorkQueue(newStack(), 'Ledger', { contentBasedDeduplication: true });
  groupedRule(queue).addTarget(new targets.SqsQueue(new SafeQueue(queue.stack, 'Audit')));
  expect(() => resources(queue.stack)).not.toThrow();
});

test('a service that is denied is not taken for a sender under the AWS-managed key', () => {
  const queue = new SafeQueue(newStack(), 'Orders', { encryption: sqs.QueueEncryption.KMS_MANAGED });
  const principals = [new iam.ServicePrincipal('sns.amazonaws.com')];
  queue.addToResourcePolicy(
    new iam.PolicyStatement({ effect: iam.Effect.DENY, principals, actions: ['sqs:*'], resources: [queue.queueArn] }),
  );
  expect(() => resources(queue.stack)).not.toThrow();
});
