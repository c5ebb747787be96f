import { arn, DAY, watchedQueue, without } from '../diff/stacks';
import * as stacks from '../support/sound-stack';

const { DEPTH, mathAlarm } = stacks;

const repeatAlarm = (name: string) => ({ [`${name}GrowthAlarm`]: mathAlarm(`${name}Dead`, 'DIFF(m0)', [DEPTH], 0) });

/** Markup, the end of a script element, a table's cell, a mention, a line break and a terminal's escape sequence. */
export const HOSTILE = '</script><img src=x onerror="document.title=1"> | `a` [b](c) @team\n\u001b[31m<!--';

/** Orders passes every drill. Refunds has no alarm on its dead-letter queue. */
export const SHOP = {
  Resources: without(
    { ...watchedQueue('Orders'), ...repeatAlarm('Orders'), ...watchedQueue('Refunds') },
    'RefundsDeadAlarm',
  ),
};

/** A failing queue, with a function and an alarm, each labelled `HOSTILE`. */
export function hostileTemplate(properties = {}) {
  const resources = Object.entries(without(watchedQueue('Orders', properties), 'OrdersDeadAlarm'));
  const labelled = ([name, resource]) => [
    name,
    { ...resource, Metadata: { 'aws:cdk:path': `Shop/${name}${HOSTILE}` } },
  ];
  return { Resources: Object.fromEntries(resources.map(labelled)) };
}

/** Queues with differing settings, of which every tenth has no alarm on its dead-letter queue. */
export function fleet(size: number) {
  const queues = Array.from({ length: size }, (_, index) => {
    const name = `Service${index + 1}`;
    const RedrivePolicy = { deadLetterTargetArn: arn(`${name}Dead`), maxReceiveCount: 11 + (index % 3) };
    const resources = watchedQueue(name, {
      VisibilityTimeout: 60 + (index % 100),
      MessageRetentionPeriod: (4 + (index % 7)) * DAY,
      RedrivePolicy,
    });
    return index % 10 === 9 ? without(resources, `${name}DeadAlarm`) : { ...resources, ...repeatAlarm(name) };
  });
  return { Resources: Object.assign({}, ...queues) };
}

const NO_DLQ = { 'Jobs.RedrivePolicy': undefined, Parked: undefined, ParkedPolicy: undefined, ParkedDepth: undefined };
const SHAPES = [
  stacks.FROM_TOPIC,
  stacks.FROM_RULE,
  stacks.FROM_SCHEDULE,
  stacks.FROM_BUCKET,
  stacks.FROM_WORKFLOW,
  stacks.FROM_FUNCTION,
  stacks.PIPED,
  stacks.BACKOFF,
  stacks.FIFO,
  stacks.POLLED,
];
const TROUBLES = {
  sound: {},
  quiet: { 'OnCall.Subscription': undefined },
  unwatched: { JobsAge: undefined },
  undrained: { ParkedDepth: undefined },
  hasty: { 'Jobs.VisibilityTimeout': 25 },
  impatient: { 'Jobs.RedrivePolicy.maxReceiveCount': 1 },
  forgetful: { 'Jobs.MessageRetentionPeriod': 600 },
  bare: NO_DLQ,
};

/** Eighty templates with long names, by name: each shape of app with each kind of trouble. */
export function estate() {
  const templates = SHAPES.flatMap((shape, index) =>
    Object.entries(TROUBLES).map(([name, trouble]) => [
      `CustomerNotificationsAndFulfilmentPlatformProductionEuWest1-${name}-${index}`,
      stacks.stackWith(shape, shape === stacks.BACKOFF && trouble === NO_DLQ ? {} : trouble),
    ]),
  );
  return Object.fromEntries(templates);
}

/** One topic feeds many queues, and one function consumes them all, so no part of it can be laid out separately. */
export function fanOut(size: number) {
  const { resource, ref, grant, queuePolicy } = stacks;
  const subscriptions = Array.from({ length: size }, (_, index) => {
    const name = `Service${index + 1}`;
    return {
      [`${name}Feed`]: resource('SNS::Subscription', { TopicArn: ref('News'), Protocol: 'sqs', Endpoint: arn(name) }),
      [`${name}Policy`]: queuePolicy(name, grant('sns', 'sqs:SendMessage', ref('News'))),
    };
  });
  return { Resources: Object.assign({ News: resource('SNS::Topic') }, fleet(size).Resources, ...subscriptions) };
}
