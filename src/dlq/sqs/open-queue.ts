import { failedWith } from './call-error';
import { SqsConnection } from './connection';
import { SqsQueue } from './queue';
import { labelsAt } from './served-labels';
import { parseArn } from '../../aws/arn';
import { InputError } from '../../aws/errors';
import { isAwsApi } from '../../aws/hosts';
import { ServedLabels } from '../../common/served-labels';
import { printable } from '../../common/text';

const QUEUE_NAME = /^[\w-]+(\.fifo)?$/;
const LABELS_SHOWN = 12;
/** The old global endpoint names no Region, and serves us-east-1. */
const LEGACY_HOST = 'queue.amazonaws.com';
const REGION_IN_HOST = /(?:^|\.)([a-z]{2,4}(?:-[a-z]+)+-\d+)\./;

class NoSuchQueue extends InputError {}

interface QueueReference {
  readonly name: string;
  readonly account?: string;
  readonly region?: string;
  /** The scheme, host and port of a URL that is not on AWS. */
  readonly origin?: string;
}

/** Reads a queue's name, URL or ARN. */
export function parseQueueReference(text: string): QueueReference {
  const reference = fromArn(text) ?? fromUrl(text) ?? { name: text };
  if (!QUEUE_NAME.test(reference.name)) {
    throw new NoSuchQueue(`"${printable(text)}" is not the name, URL or ARN of an SQS queue.`);
  }
  return reference;
}

function fromArn(text: string): QueueReference | undefined {
  const arn = parseArn(text);
  return arn?.service === 'sqs' ? { name: arn.resource, account: arn.account, region: arn.region } : undefined;
}

function fromUrl(text: string): QueueReference | undefined {
  if (!/^https?:/.test(text) || !URL.canParse(text)) return undefined;
  const { hostname, origin, pathname } = new URL(text);
  const [name = '', account] = pathname.split('/').filter(Boolean).reverse();
  if (!isAwsApi(hostname)) return { name, account, origin };
  const region = hostname === LEGACY_HOST ? 'us-east-1' : REGION_IN_HOST.exec(hostname)?.[1];
  return { name, account, region };
}

/**
 * Finds a queue by its name, URL or ARN, or by the label that `serve` prints for it.
 * A bare name is sought in `defaultRegion`, or else the configured one.
 */
export async function openQueue(sqs: SqsConnection, text: string, defaultRegion?: string): Promise<SqsQueue> {
  try {
    return await openReferenced(sqs, text, defaultRegion);
  } catch (error) {
    // A name wins over another queue's label, so that a command means the same queue as it does on AWS.
    const mayBeLabel = error instanceof NoSuchQueue && !fromArn(text) && !fromUrl(text);
    const served = mayBeLabel ? await labelsAt(await sqs.client(defaultRegion)) : [];
    if (served.length === 0) throw error;
    return openReferenced(sqs, arnLabelled(text, served));
  }
}

function arnLabelled(text: string, served: ServedLabels['queues']): string {
  const arns = served.filter(({ label }) => label === text).map(({ arn }) => arn);
  if (arns.length === 1) return arns[0];
  const labels = served.slice(0, LABELS_SHOWN).map(({ label }) => label);
  const problem =
    arns.length === 0
      ? `serve has no queue called ${text}. It has, for example: ${labels.join(', ')}.`
      : `More than one queue is called ${text}. Choose from: ${arns.join(', ')}.`;
  throw new InputError(printable(problem));
}

async function openReferenced(sqs: SqsConnection, text: string, defaultRegion?: string): Promise<SqsQueue> {
  const { name, account, origin, region: givenRegion } = parseQueueReference(text);
  const { region, endpoint } = await sqs.client(givenRegion ?? defaultRegion);
  // We must not send signed requests to whatever host a pasted URL names, nor act on a queue of that name in AWS.
  if (origin && !endpoint) {
    throw new InputError(`${printable(text)} is not on AWS. To use that server, add --endpoint-url ${origin}`);
  }
  try {
    return await SqsQueue.open(sqs, { name, region }, account);
  } catch (error) {
    if (!failedWith(error, 'QueueDoesNotExist')) throw error;
    const ofAccount = account ? ` of account ${printable(account)}` : '';
    const place = endpoint ? `${region} at ${endpoint}` : region;
    throw new NoSuchQueue(
      `There is no queue ${name}${ofAccount} in ${place}, or you lack sqs:GetQueueUrl on it. ` +
        'Check the name, --region and --profile.',
    );
  }
}
