import {
  aws_lambda_event_sources as sources,
  aws_sns as sns,
  aws_sns_subscriptions as subscriptions,
  aws_sqs as sqs,
  Duration,
} from 'aws-cdk-lib';
import { SafeQueue, SafeQueueAdoption, SafeQueueChecks } from '../../src';
import { adoptionCures } from '../../src/cures/adoption';
import { findingsOf, Inbox } from '../fixes/advised-app';
import { newFunction, newStack } from '../support/stacks';

function consume(stack, queue, seconds = 30, props = {}) {
  newFunction(stack, 'Worker', { timeout: Duration.seconds(seconds), ...props }).addEventSource(
    new sources.SqsEventSource(queue),
  );
}

const APPS = {
  'a bare queue': (stack, Queue) => consume(stack, new Queue(stack, 'Orders'), 60),
  'a queue with a visibility timeout': (stack, Queue) =>
    consume(stack, new Queue(stack, 'Orders', { visibilityTimeout: Duration.seconds(40) })),
  'a queue with a dead-letter queue': (stack, Queue) => {
    const deadLetterQueue = { queue: new sqs.Queue(stack, 'Parked'), maxReceiveCount: 2 };
    consume(stack, new Queue(stack, 'Orders', { deadLetterQueue }));
  },
  'a queue whose function has the dead-letter queue': (stack, Queue) =>
    consume(stack, new Queue(stack, 'Orders'), 30, { deadLetterQueueEnabled: true }),
  'a subscribed FIFO queue that a program polls': (stack, Queue) => {
    const queue = new Queue(stack, 'Orders', { fifo: true });
    new sns.Topic(stack, 'News', { fifo: true }).addSubscription(new subscriptions.SqsSubscription(queue));
    queue.grantConsumeMessages(newFunction(stack, 'Worker'));
  },
};

test.each(Object.entries(APPS))('what is promised for %s comes true, both ways', (_, build) => {
  const [cure, ...others] = adoptionCures(findingsOf((stack) => build(stack, sqs.Queue)));
  expect([cure.queue.label, others]).toEqual(['Orders', []]);
  const promised = cure.findings.map(({ fingerprint }) => fingerprint);
  const swapped = findingsOf((stack) => build(stack, SafeQueue));
  const adopted = findingsOf((stack) => {
    build(stack, sqs.Queue);
    new SafeQueueAdoption(stack, 'Adoption');
  });
  for (const after of [swapped, adopted]) {
    expect(after.map(({ fingerprint }) => fingerprint).filter((each) => promised.includes(each))).toEqual([]);
    expect(adoptionCures(after)).toEqual([]);
  }
});

test.each(
  Object.entries({
    'an L1': (stack) => void new sqs.CfnQueue(stack, 'Orders'),
    "a library's queue": (stack) => consume(stack, new Inbox(stack, 'Inbox').queue),
    'a queue that the constructs would refuse': (stack) =>
      consume(stack, new sqs.Queue(stack, 'Orders', { visibilityTimeout: Duration.seconds(5) })),
  }),
)('nothing is promised for %s', (_, build) => {
  const findings = findingsOf(build);
  expect(findings.length).toBeGreaterThan(1);
  expect(adoptionCures(findings)).toEqual([]);
});

test('the validation plugin gives the prop, and says what adoption cures', () => {
  const stack = newStack();
  consume(stack, new sqs.Queue(stack, 'Orders'));
  const { violations } = new SafeQueueChecks().validateScope(stack);
  expect(violations.find(({ ruleName }) => ruleName === 'SafeQueues-no-dlq')!.fix).toMatch(
    /^On the sqs.Queue Orders, set `deadLetterQueue: .* A SafeQueueAdoption in the stack cures this, and 3 more/,
  );
});
