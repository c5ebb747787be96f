import { notificationRecord } from '../../actions/s3/notifications';
import { parseArn } from '../../aws/arn';
import { exactValuesAt } from '../../aws/event-shapes';
import { eventEnvelope } from '../../aws/eventbridge/envelope';
import { Clock } from '../../emulator';
import { URLS_ON_AWS } from '../../emulator/public-urls';
import { envelope } from '../../emulator/sns/envelope';
import { PlainRoute, Queue, Route, RuleTarget, Subscription, Topology } from '../../topology';

const SENT_AT = Date.UTC(2030, 0, 1);

/** A small JSON object, wrapped as the queue's topic or rule would wrap it; or the news that a bucket has one. */
export function defaultBody(queue: Queue, topology: Topology, n: number): string {
  const route = topology.routesTo(queue.arn).find(({ enabled }) => enabled !== false);
  if (route?.via === 'subscription') {
    const toTopic = topology.routesTo(route.producerArn).find(({ enabled }) => enabled !== false);
    const message = sentBy(toTopic, topology, n);
    return route.rawDelivery === true ? message : fromTopic(route, idOf(n), message);
  }
  return sentBy(route, topology, n);
}

function idOf(n: number): string {
  return `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`;
}

function sentBy(route: Route | undefined, topology: Topology, n: number): string {
  const payload = { id: `sample-${n}` };
  if (route?.via === 'rule' && route.input === undefined) return fromRule(route, idOf(n), payload);
  if (route?.via === 'bucket') return fromBucket(route, topology, n);
  return JSON.stringify(payload);
}

function fromBucket({ producerArn, logicalId, triggers = [] }: PlainRoute, topology: Topology, n: number): string {
  const { prefix = '', suffix = '' } = triggers.at(0) ?? {};
  const key = `${prefix}sample-${n}${suffix}`;
  const change = { bucketArn: producerArn, key, size: 0, eventName: 'ObjectCreated:Put' } as const;
  return JSON.stringify({
    Records: [notificationRecord(change, n, logicalId, { topology, clock: new Clock(SENT_AT) })],
  });
}

function fromTopic({ producerArn, arn }: Subscription, messageId: string, message: string): string {
  return envelope({
    messageId,
    topicArn: producerArn,
    subscriptionArn: arn,
    snsOrigin: URLS_ON_AWS.snsOrigin(producerArn),
    message,
    timestamp: SENT_AT,
    signatureVersion: '1',
  });
}

function fromRule({ pattern, targetArn }: RuleTarget, id: string, detail: object): string {
  const { account = '', region = '' } = parseArn(targetArn) ?? {};
  const [source = 'sample'] = exactValuesAt(pattern, 'source');
  const [detailType = 'Sample'] = exactValuesAt(pattern, 'detail-type');
  const time = new Date(SENT_AT);
  return JSON.stringify(eventEnvelope({ id, source, detailType, account, region, time, resources: [], detail }));
}
