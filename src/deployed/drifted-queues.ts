/** Gives `check` and `drill` the queues as they are, where someone has changed them outside CloudFormation. */
import { Account } from './account';
import { differsFromLive } from './diff/overwritten-policy';
import { Drift, driftOf } from './live-settings';
import { AddressOf } from './physical-ids';
import { QueueAttributes, readAttributes } from './queue-attributes';
import { parseArn } from '../aws/arn';
import { Cause } from '../aws/cause';
import { isKnown, knownOr } from '../aws/unknown';
import { inParallel } from '../dlq/sqs/concurrency';
import { own } from '../template/values';
import { AnyPart, Queue, Topology } from '../topology';
import { isAskedAbout } from '../topology/background';
import { DeclaredResource, isWrittenMap } from '../topology/declared';

/** The numeric attributes that are judged as they are live, each with its name in a `Queue`. */
const NUMBERS: Readonly<Record<string, keyof Queue>> = {
  VisibilityTimeout: 'visibilityTimeout',
  MessageRetentionPeriod: 'retention',
  DelaySeconds: 'delay',
  ReceiveMessageWaitTimeSeconds: 'receiveWaitTime',
  KmsDataKeyReusePeriodSeconds: 'dataKeyReuse',
  MaximumMessageSize: 'maximumMessageSize',
};

/** A live value that can be judged takes the place of the template's. Any other difference is not checked. */
export async function withDriftedQueues(
  account: Account,
  topology: Topology,
  addressOf: AddressOf,
  warn: (warning: string) => void,
): Promise<Topology> {
  const declared = new Map(topology.declared().resources.map((resource) => [resource.part.id, resource]));
  const queues = topology.all('queue').filter((queue) => isAskedAbout(queue, topology));
  const live = new Map<AnyPart, LiveQueue>();
  await inParallel(queues, async (queue) => {
    const url = addressOf(queue);
    const subject = { name: `the queue ${queue.label}`, region: parseArn(queue.arn)!.region };
    const attributes = isKnown(url) ? await readAttributes(account, subject, url) : url;
    const asLive = isKnown(attributes)
      ? liveQueue(queue, declared.get(queue.id)!, attributes, topology)
      : { queue: { ...queue, liveNotJudged: [attributes.cause] }, judged: [] };
    live.set(queue, asLive);
  });

  for (const queue of queues) {
    for (const name of live.get(queue)!.judged) {
      warn(`${name} of ${queue.label} was changed outside CloudFormation. Its live value is judged.`);
    }
  }
  return topology.withChanges(({ parts, facts }) => ({
    parts: parts.map((part) => live.get(part)?.queue ?? part),
    facts,
  }));
}

interface LiveQueue {
  readonly queue: Queue;
  /** The attributes whose live values it has in place of the template's. */
  readonly judged: readonly string[];
}

function liveQueue(
  queue: Queue,
  declared: DeclaredResource,
  attributes: QueueAttributes,
  topology: Topology,
): LiveQueue {
  let settings: Partial<Queue> = {};
  const judged: string[] = [];
  const liveNotJudged: Cause[] = [];
  // What the template leaves open is already listed as not checked.
  for (const drift of driftOf(declared, attributes).filter(isKnown)) {
    const live = liveSetting(drift, topology);
    settings = { ...settings, ...live };
    if (live) judged.push(drift.name);
    else liveNotJudged.push({ kind: 'live-differs', setting: drift.name });
  }
  // The attribute is also false for a queue that has a key.
  const isUnencrypted = attributes.SqsManagedSseEnabled === 'false' && !attributes.KmsMasterKeyId;
  if (isUnencrypted && knownOr(queue.encryption, undefined)?.kind === 'service-managed') {
    settings = { ...settings, encryption: { kind: 'none' } };
    judged.push('SqsManagedSseEnabled');
  }
  if (differsFromLive(topology.policiesOf(queue), attributes.Policy)) {
    liveNotJudged.push({ kind: 'live-differs', setting: 'policy' });
  }
  return { queue: { ...queue, ...settings, liveNotJudged }, judged };
}

/** Undefined for a value that cannot be judged, such as a key or a dead-letter queue that no template has. */
function liveSetting({ name, live }: Drift, topology: Topology): Partial<Queue> | undefined {
  const field = own(NUMBERS, name);
  if (field) return { [field]: Number(live) };
  if (name !== 'RedrivePolicy') return undefined;
  if (!isWrittenMap(live)) return { redrive: undefined };
  const target = topology.find('queue', String(live.deadLetterTargetArn));
  return target && { redrive: { targetArn: target.arn, maxReceiveCount: Number(live.maxReceiveCount) } };
}
