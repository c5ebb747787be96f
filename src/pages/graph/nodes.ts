import { graphAlarmsOn } from './alarms';
import { GraphNode, GraphNodeKind } from './graph';
import { parseArn } from '../../aws/arn';
import { describePlaceholders, isKnown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { LambdaFunction, Pipe, Queue, Topic, Topology } from '../../topology';
import { alarmActionArns } from '../../topology/alerting/audience';
import { backoffAt } from '../../topology/backoff';
import { holdsFailures, shouldFlow } from '../../topology/queue-use';

type Sort = readonly [kind: GraphNodeKind, caption: string];

/** What an ARN that is no part of the topology names, by its service. */
const SORTS: Readonly<Record<string, Sort>> = {
  sqs: ['queue', 'Queue outside the templates'],
  sns: ['topic', 'Topic outside the templates'],
  lambda: ['function', 'Function outside the templates'],
  events: ['rule', 'EventBridge rule'],
  scheduler: ['schedule', 'Schedule'],
  s3: ['bucket', 'Bucket'],
  pipes: ['pipe', 'Pipe'],
  iam: ['program', 'Program with the role'],
  states: ['other', 'State machine'],
  iot: ['other', 'IoT rule'],
  apigateway: ['other', 'API'],
  'execute-api': ['other', 'API'],
  appsync: ['other', 'API'],
  firehose: ['other', 'Firehose stream'],
  kinesis: ['other', 'Kinesis stream'],
  logs: ['other', 'Log group'],
};

const BUS_PREFIX = 'event-bus/';

/**
 * The node for any ARN, whether or not the templates declare it.
 *
 * @param expectedService What it is taken for if the whole ARN is unknown, as when it is a parameter.
 */
export function nodeAt(arn: string, topology: Topology, expectedService = ''): GraphNode {
  const part = topology.queueOrTopic(arn) ?? topology.find('function', arn);
  if (part) return partNode(part, topology);

  const { service = expectedService, resource = arn } = parseArn(arn) ?? {};
  const isBus = resource.startsWith(BUS_PREFIX);
  const [kind, caption]: Sort = isBus ? ['bus', 'Event bus'] : (SORTS[service] ?? ['other', 'Resource']);
  const label = topology.labelOf(arn, () => describePlaceholders(isBus ? resource.slice(BUS_PREFIX.length) : resource));
  return { id: arn, arn, kind, caption, label, details: [], alarms: [] };
}

export function partNode(part: Queue | Topic | LambdaFunction, topology: Topology): GraphNode {
  if (part.kind === 'queue') return queueNode(part, topology);
  return part.kind === 'topic' ? topicNode(part, topology) : functionNode(part, topology);
}

export function subscriberNode(address: string, protocol: string): GraphNode {
  const label = describePlaceholders(address);
  return {
    id: address,
    arn: address,
    kind: 'subscriber',
    caption: `Subscriber (${protocol})`,
    label,
    details: [],
    alarms: [],
  };
}

export function pipeNode({ id, label }: Pipe, arn: string): GraphNode {
  return { id, arn, kind: 'pipe', caption: 'Pipe', label, details: [], alarms: [] };
}

function queueNode(queue: Queue, topology: Topology): GraphNode {
  const { id, arn, label } = queue;
  const isDeadLetterQueue = holdsFailures(queue, topology);
  const purpose = isDeadLetterQueue ? 'Dead-letter queue' : 'Queue';
  const caption = backoffAt(queue, topology) ? 'Backoff queue' : purpose;
  const lacksConsumer = shouldFlow(queue, topology) && topology.consumersOf(queue).length === 0;
  return {
    id,
    arn,
    kind: isDeadLetterQueue ? 'dead-letter-queue' : 'queue',
    caption: queue.fifo === true ? `${caption}, FIFO` : caption,
    label,
    details: [...describeRedrive(queue, isDeadLetterQueue), ...(lacksConsumer ? ['No consumer in the templates'] : [])],
    alarms: graphAlarmsOn(queue, topology),
  };
}

function describeRedrive({ redrive }: Queue, isDeadLetterQueue: boolean): string[] {
  if (!isKnown(redrive)) return ['Its redrive policy is unknown'];
  if (!redrive) return isDeadLetterQueue ? [] : ['No dead-letter queue'];
  return isKnown(redrive.maxReceiveCount) ? [`Redrives after ${plural(redrive.maxReceiveCount, 'receive')}`] : [];
}

function topicNode({ id, arn, label, fifo }: Topic, topology: Topology): GraphNode {
  const purpose = alarmActionArns(topology).has(arn) ? 'Alert topic' : 'Topic';
  const details = topology.routesFrom(arn).length === 0 ? ['No subscriber in the templates'] : [];
  return { id, arn, kind: 'topic', caption: fifo === true ? `${purpose}, FIFO` : purpose, label, details, alarms: [] };
}

function functionNode(fn: LambdaFunction, topology: Topology): GraphNode {
  const { id, arn, label, timeout } = fn;
  const details = isKnown(timeout) ? [`Timeout ${formatDuration(timeout)}`] : [];
  return { id, arn, kind: 'function', caption: 'Function', label, details, alarms: graphAlarmsOn(fn, topology) };
}
