import { QueueFact } from './data';
import { isKnown, knownOr, Value } from '../../../aws/unknown';
import { formatDuration } from '../../../common/duration';
import { Part, Queue, Topology } from '../../../topology';

const ENCRYPTION = {
  none: 'none',
  'service-managed': 'SSE-SQS',
  'aws-managed': 'AWS-managed key',
  customer: 'customer key',
} as const;

/** The queue, the routes into it and the queues that take its failures, each with its consumers and alarms. */
export function partsAround(queue: Queue, topology: Topology): Part[] {
  const routes = topology.routesTo(queue.arn);
  const ofRoutes = routes.flatMap(
    ({ deadLetterArn }) => topology.find('queue', knownOr(deadLetterArn, '') ?? '') ?? [],
  );
  const queues = new Set([queue, ...ofRoutes]);
  for (const each of queues) queues.add(topology.deadLetterQueueOf(each) ?? each);
  return [
    ...routes,
    ...[...queues].flatMap((each) => [each, ...topology.consumersOf(each), ...topology.alarmsOn(each)]),
  ];
}

export function settingFacts(queue: Queue): QueueFact[] {
  return [
    ['Visibility', show(queue.visibilityTimeout, formatDuration)],
    ['Retention', show(queue.retention, formatDuration)],
    ['Encryption', show(queue.encryption, ({ kind }) => ENCRYPTION[kind])],
    ['On removal', show(queue.retainedOnDelete, (retained) => (retained ? 'retained' : 'deleted'))],
  ];
}

function show<T>(value: Value<T>, format: (known: T) => string): string {
  return isKnown(value) ? format(value) : 'unknown';
}
