import { answerControl } from '../../src/control/api';
import { ServedApp, ServedAppOptions } from '../../src/control/served-app';
import { allowService, arnOf, policy, resource } from '../support/emulator';
import { topologyFrom } from '../support/topology';

/** A topic and a rule that feed a queue, which has a dead-letter queue with an alarm. */
export const SHOP = {
  Sales: resource('SNS::Topic', { Subscription: [{ Protocol: 'sqs', Endpoint: arnOf('Orders') }] }),
  Refunds: resource('Events::Rule', {
    EventPattern: { source: ['shop'] },
    Targets: [{ Id: 'orders', Arn: arnOf('Orders') }],
  }),
  Orders: resource('SQS::Queue', {
    QueueName: 'orders',
    RedrivePolicy: { deadLetterTargetArn: arnOf('DeadLetters'), maxReceiveCount: 2 },
  }),
  OrdersPolicy: resource('SQS::QueuePolicy', {
    Queues: [{ Ref: 'Orders' }],
    PolicyDocument: policy(allowService('sns', 'sqs:SendMessage'), allowService('events', 'sqs:SendMessage')),
  }),
  DeadLetters: resource('SQS::Queue', { QueueName: 'orders-dead' }),
  Ledger: resource('SQS::Queue', { FifoQueue: true, ContentBasedDeduplication: true }),
  DeadLetterAlarm: resource('CloudWatch::Alarm', {
    Namespace: 'AWS/SQS',
    MetricName: 'ApproximateNumberOfMessagesVisible',
    Dimensions: [{ Name: 'QueueName', Value: 'orders-dead' }],
    Statistic: 'Maximum',
    Period: 60,
    EvaluationPeriods: 1,
    Threshold: 0,
    ComparisonOperator: 'GreaterThanThreshold',
  }),
};

/** The shop with a function on its queue, and someone to page. */
export const PAGED_SHOP = {
  ...SHOP,
  Billing: resource('Lambda::Function', { Runtime: 'nodejs22.x', Role: 'arn:aws:iam::111111111111:role/billing' }),
  BillingPolls: resource('Lambda::EventSourceMapping', {
    EventSourceArn: arnOf('Orders'),
    FunctionName: { Ref: 'Billing' },
  }),
  Alerts: resource('SNS::Topic', { Subscription: [{ Protocol: 'email', Endpoint: 'on-call@example.com' }] }),
  DeadLetterAlarm: resource('CloudWatch::Alarm', {
    ...SHOP.DeadLetterAlarm.Properties,
    AlarmActions: [{ Ref: 'Alerts' }],
  }),
};

/** Serves the resources with a clock that stands still, and gives a client of the control API. */
export async function served(Resources: object = SHOP, options: ServedAppOptions = {}) {
  const app = new ServedApp(topologyFrom({ Resources }), { speed: 0, ...options });
  await app.start((incoming) => answerControl(app, incoming));
  async function request(path: string, init?: RequestInit) {
    const answer = await fetch(`${app.server.endpoint}/_control/${path}`, init);
    return { status: answer.status, ...((await answer.json()) as Record<string, any>) } as Record<string, any>;
  }
  const post = (path: string, body: unknown = {}) => request(path, { method: 'POST', body: JSON.stringify(body) });
  const queue = async (label: string) => (await request('state')).queues.find((each) => each.label === label);
  const story = async (id: string) => (await request(`story?id=${id}`)).steps.map(({ text }) => text);
  return { app, request, post, queue, story };
}
