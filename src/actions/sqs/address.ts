import { formatArn, parseArn, queueUrl } from '../../aws/arn';
import { AwsError } from '../../aws/errors';
import { missingParameter } from '../../aws/sqs/message';
import { JsonObject } from '../../common/json';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { Topology } from '../../topology';
import { requireAccess } from '../access';
import { Context, homeOf, isInRegion, localArn } from '../context';
import { text } from '../input';
import { stateFor } from '../state-for';

/** Captures the Region in an AWS host, the Region in one of our paths, the account and the name. */
const QUEUE_URL = /^(?:https?:\/\/(?:sqs\.([a-z\d-]+)\.amazonaws\.com)?[^/]*)?(?:\/([a-z\d-]+))?\/([^/]+)\/([^/]+)\/?$/;

const QUEUE_URL_ON_AWS = /https:\/\/sqs\.([a-z\d-]+)\.amazonaws\.com(?:\.cn)?\/(\d{12})\/([\w-]*)/g;

/** The URL that was last parsed. Most calls name the same queue as the call before. */
const lastParsed = stateFor<Topology, { url?: string; arn?: string }>(() => ({}));

/**
 * A queue's URL at the endpoint, or on AWS when there is none. One endpoint serves every Region, so the path of a queue
 * outside the home Region starts with its Region.
 */
export function urlOf(arn: string, topology: Topology, endpoint: string | undefined): string {
  const parts = parseArn(arn)!;
  if (endpoint === undefined) return queueUrl(parts);
  const regionPath = parts.region === homeOf(topology).region ? '' : `/${parts.region}`;
  return `${endpoint}${regionPath}/${parts.account}/${parts.resource}`;
}

export function urlFor(queue: EmulatedQueue, { topology, options }: Context): string {
  return urlOf(queue.arn, topology, options.endpoint);
}

/** The queue that the input's `QueueUrl` names, once the caller is known to be allowed the action on it. */
export function addressedQueue(input: JsonObject, action: string, context: Context): EmulatedQueue {
  const queue = queueAt(requiredText(input.QueueUrl, 'QueueUrl'), context);
  if (!queue) throw noSuchQueue();
  requireAccess(action, queue.guard, context);
  return queue;
}

/** The queue of that name in the caller's Region. Without an account, one in the caller's own account comes first. */
export function queueNamed(name: string, context: Context, account?: string): EmulatedQueue | undefined {
  const own = account === undefined ? context.world.queues.get(localArn('sqs', name, context)) : undefined;
  if (own) return own;
  const namesakes = queuesInRegion(context).filter((queue) => queue.name === name);
  return namesakes.find((queue) => account === undefined || queue.account === account);
}

export function queuesInRegion(context: Context): EmulatedQueue[] {
  return [...context.world.queues.values()].filter((queue) => isInRegion(queue.arn, context));
}

export function noSuchQueue(): AwsError {
  return new AwsError('QueueDoesNotExist', 'The specified queue does not exist.');
}

export function requiredText(value: unknown, name: string): string {
  const given = text(value, name);
  if (!given) throw missingParameter(name);
  return given;
}

/** SQS also takes a bare name in place of a URL. */
function queueAt(url: string, context: Context): EmulatedQueue | undefined {
  const last = lastParsed(context.topology);
  if (last.url !== url) Object.assign(last, { url, arn: arnAt(url, context.topology) });
  return last.arn === undefined ? queueNamed(url, context) : context.world.queues.get(last.arn);
}

function arnAt(url: string, topology: Topology): string | undefined {
  const parts = QUEUE_URL.exec(url);
  if (!parts) return undefined;
  const [, hostRegion, pathRegion, account, resource] = parts;
  const { partition, region } = homeOf(topology);
  return formatArn({ partition, service: 'sqs', region: pathRegion ?? hostRegion ?? region, account, resource });
}

/** The text with each of AWS's queue URLs pointed at a server of ours. */
export function withQueueUrlsAt(endpoint: string, written: string, topology: Topology): string {
  const { partition } = homeOf(topology);
  return written.replace(QUEUE_URL_ON_AWS, (_url, region: string, account: string, resource: string) =>
    urlOf(formatArn({ partition, service: 'sqs', region, account, resource }), topology, endpoint),
  );
}
