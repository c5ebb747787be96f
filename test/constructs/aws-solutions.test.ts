import { Aspects, aws_kms as kms, aws_sqs as sqs, Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks, NagSuppressions } from 'cdk-nag';
import { newStack } from './support';
import { FanOutTopic, FifoWorkQueue, QueueAlerts, SafeQueue, SafeQueueAdoption } from '../../src';

/** With cdk-nag 2. test/e2e/install.e2e.ts runs both versions. */
function queueViolations(build) {
  const stack = newStack();
  build(stack);
  Aspects.of(stack).add(new AwsSolutionsChecks({ reports: false }));
  const annotations = Annotations.fromStack(stack);
  const ofQueueRules = Match.stringLikeRegexp('AwsSolutions-(SQS|SNS)');
  return [...annotations.findError('*', ofQueueRules), ...annotations.findWarning('*', ofQueueRules)].map(
    ({ id, entry }) => `${String(entry.data).split(':')[0]} ${id.slice(1)}`,
  );
}

test("the constructs pass cdk-nag's AwsSolutions rules for SQS and SNS", () => {
  expect(
    queueViolations((stack) => {
      new SafeQueue(stack, 'Orders');
      new FifoWorkQueue(stack, 'Ledger', { encryption: sqs.QueueEncryption.KMS });
      new FanOutTopic(stack, 'Entries', { fifo: true, masterKey: new kms.Key(stack, 'Key') }).addQueue('Audit');
      const invoices = new FanOutTopic(stack, 'Invoices');
      invoices.addQueue('Pdf', { deliveryDeadLetterQueue: new sqs.Queue(stack, 'Failures') });
      invoices.subscribeQueue(new sqs.Queue(stack, 'Legacy'));
      new SafeQueueAdoption(stack, 'Adoption');
      new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
    }),
  ).toEqual([]);
});

test('the acknowledgement for a queue of failed deliveries excuses no other queue', () => {
  expect(
    queueViolations((stack) =>
      new FanOutTopic(stack, 'Invoices').subscribeQueue(new sqs.Queue(stack, 'Legacy', { enforceSSL: true })),
    ),
  ).toEqual(['AwsSolutions-SQS3 Shop/Legacy/Resource']);
});

test('an unencrypted queue without a policy keeps its finding about TLS', () => {
  const encryption = sqs.QueueEncryption.UNENCRYPTED;
  const violations = queueViolations((stack) => new SafeQueue(stack, 'Orders', { encryption }));
  expect(violations.filter((each) => each.includes('SQS4'))).toEqual(['AwsSolutions-SQS4 Shop/Orders/Resource']);
});

test('a queue whose TLS statement is in another stack, where cdk-nag does not look, passes', () => {
  const violations = queueViolations((stack) => {
    const queues = [new SafeQueue(stack, 'Orders')];
    new sqs.QueuePolicy(new Stack(stack.node.root, 'Access'), 'Policy', { queues });
  });
  expect(violations).toEqual([]);
});

test("the acknowledgement about TLS leaves the user's own suppressions in place", () => {
  const violations = queueViolations((stack) => {
    const queue = new SafeQueue(stack, 'Pings', { deadLettering: false });
    NagSuppressions.addResourceSuppressions(queue, [{ id: 'AwsSolutions-SQS3', reason: 'A lost ping does no harm.' }]);
  });
  expect(violations).toEqual([]);
});
