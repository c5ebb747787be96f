import { App, aws_sqs as sqs, CfnResource, RemovalPolicies, Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import {
  BackoffRedrive,
  FanOutTopic,
  IdempotencyTable,
  PriorityQueue,
  SafeQueue,
  SafeQueueAdoption,
  SafeQueueChecks,
} from 'cdk-safe-queues';
import { admitPartner, ownPolicy, templateOf } from '../constructs/deploying/apps';
import { Account } from '../constructs/deploying/cloudformation';
import { newFunction, newStack, statementsOf } from '../constructs/support';
import { cli } from '../support/cli';

test('a policy that takes over a logical ID is updated in place', () => {
  const account = new Account().deploy(templateOf((stack) => ownPolicy(new SafeQueue(stack, 'Orders'))));
  const merged = templateOf((stack) => {
    const orders = new SafeQueue(stack, 'Orders');
    const statement = admitPartner(orders);

    orders.addToResourcePolicy(statement);
    const policy = orders.node.findChild('Policy').node.defaultChild as CfnResource;
    policy.overrideLogicalId('Access9901B1FF');
  });
  expect(account.deploy(merged).get('OrdersA9B65338').policy).toMatchObject([{ Effect: 'Allow' }, { Effect: 'Deny' }]);
});

test("100 topics with short names fit in one queue's policy", () => {
  const stack = newStack();
  const orders = new SafeQueue(stack, 'Orders');
  for (let index = 0; index < 100; index++) {
    new FanOutTopic(stack, `Topic${index}`, { topicName: `topic-${index}`, alarms: false }).subscribeQueue(orders);
  }

  const [grant] = statementsOf(orders);
  expect(grant.Condition.ArnEquals['aws:SourceArn']).toHaveLength(100);
});

test('a development stack leaves nothing behind, and nothing warns of it', async () => {
  const app = new App();
  const stack = new Stack(app, 'Dev');

  SafeQueue.setDefaults(stack, { alarms: false });
  RemovalPolicies.of(stack).destroy();
  const rules = ['queue-not-retained', 'no-age-alarm', 'no-dlq-alarm'];
  stack.addMetadata('cdk-safe-queues', { waivers: rules.map((rule) => ({ rule, reason: 'A throwaway stack' })) });

  const worker = newFunction(stack);
  const orders = new SafeQueue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS });
  orders.addLambdaConsumer(worker);
  new BackoffRedrive(stack, 'Backoff', { queue: orders });
  new FanOutTopic(stack, 'Entries', { fifo: true }).addQueue('Ledger').addLambdaConsumer(worker);
  new PriorityQueue(stack, 'Jobs').addLambdaConsumer(worker);
  new IdempotencyTable(stack, 'Charges').addFunction(worker);
  new sqs.Queue(stack, 'Legacy');
  new SafeQueueAdoption(stack, 'Adoption');
  const assembly = app.synth();

  expect(new Account().deploy(assembly.getStackByName('Dev').template).destroy().live.size).toBe(0);
  expect(Annotations.fromStack(stack).findWarning('*', Match.anyValue())).toEqual([]);
  expect(await cli('check', assembly.directory, '--fail-on', 'warning')).toMatchObject({ exitCode: 0 });
  expect(new SafeQueueChecks(app).validateScope(app).violations).toEqual([]);
});
