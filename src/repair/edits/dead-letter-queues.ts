/** Adds a dead-letter queue as the constructs would make it, with its alarms. */
import { addDeadLetterAlarms } from './alarms';
import { locate, Located, propertiesOf, propertiesPathOf, Site } from './site';
import { SQS } from '../../aws/limits';
import { defaultReceives } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { AddFix } from '../../fixes';
import { getArn } from '../../template/sam/expressions';
import { Fields, functionName } from '../../template/values';
import { Queue } from '../../topology';

export interface NewDeadLetterQueue {
  readonly wantedId: string;
  /** The properties that it takes from the queue that it serves. */
  readonly inherited: Fields;
  /** In seconds. */
  readonly retention: number;
}

export function addRedrive(site: Site, fix: Extract<AddFix, { kind: 'add-dead-letter-queue' }>): void {
  const source = locate<'queue'>(site, fix.queue);
  const { part, draft } = source;
  const wantedId = `${part.logicalId}DeadLetterQueue`;
  // Another stack may be made from the same template.
  if (draft.isAddedAs(wantedId)) return;

  const usual = defaultReceives({
    visibility: knownOr(part.visibilityTimeout, undefined),
    retention: knownOr(part.retention, undefined),
    delay: knownOr(part.delay, undefined),
  });
  const maxReceiveCount = site.objectivesOf(part).rideOut.isDefault ? usual : Math.max(usual, fix.maxReceiveCount);
  // With the same tags, cost reports and the policies that grant by tag cover both queues.
  const { KmsMasterKeyId, Tags } = propertiesOf(source);
  const inherited = { ...typeOf(source), KmsMasterKeyId: KmsMasterKeyId || undefined, Tags };
  const id = addDeadLetterQueue(source, { wantedId, inherited, retention: fix.retention });
  draft.set([...propertiesPathOf(source), 'RedrivePolicy'], { deadLetterTargetArn: getArn(id), maxReceiveCount });
  watchDeadLetterQueue(site, source, id);
}

/**
 * Returns its logical ID. It has no name, so it can be retained even when the update that adds it is rolled back: it
 * may hold messages by then, and the next attempt makes another.
 *
 * @param subject The queue is written after it, and shares its condition.
 */
export function addDeadLetterQueue(subject: Located, { wantedId, inherited, retention }: NewDeadLetterQueue): string {
  const { draft, owner, condition } = subject;
  const queue = {
    Type: 'AWS::SQS::Queue',
    Condition: condition,
    DeletionPolicy: 'Retain',
    UpdateReplacePolicy: 'Retain',
    Properties: {
      MessageRetentionPeriod: retention,
      ReceiveMessageWaitTimeSeconds: SQS.receiveWaitTime.max,
      SqsManagedSseEnabled: inherited.KmsMasterKeyId === undefined || undefined,
      ...inherited,
    },
  };
  return draft.addResource(wantedId, queue, owner);
}

/** @param fallback Where to replay messages that do not record their source. */
export function watchDeadLetterQueue(site: Site, subject: Located<Queue>, id: string, fallback?: string): void {
  if (site.severities?.['no-dlq-alarm'] === 'off') return;
  addDeadLetterAlarms(site, subject, { logicalId: id, after: id, fallback });
}

/** An expression is copied, so that both queues follow it. A wider deduplication scope could drop messages. */
export function typeOf(queue: Located<Queue>): Fields {
  const { FifoQueue, DeduplicationScope } = propertiesOf(queue);
  const { fifo } = queue.part;
  if (functionName(FifoQueue) !== undefined || typeof fifo !== 'boolean') return { FifoQueue, DeduplicationScope };
  return fifo ? { FifoQueue: true, DeduplicationScope } : {};
}
