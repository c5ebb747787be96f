/** Adds a dead-letter queue as the constructs would make it, with its alarms. */
import { addDeadLetterAlarms } from './alarms';
import { logicalIdIn } from './expressions';
import { policyDocument, serviceStatement } from './grants';
import { conditionsBeyond, referTo } from './references';
import { isWrittenOut, locate, Located, notWritten, propertiesOf, propertiesPathOf, Site } from './site';
import { SQS } from '../../aws/limits';
import { defaultReceives } from '../../aws/sqs/retries';
import { isKnown, knownOr } from '../../aws/unknown';
import { AddFix } from '../../fixes';
import { KeyPath } from '../../template/files/document';
import { getArn, ref } from '../../template/sam/expressions';
import { Fields, fieldsOf, functionName, listOf, textOf } from '../../template/values';
import { Queue, Route } from '../../topology';
import { Blocked } from '../obstacle';

type FixOf<K extends AddFix['kind']> = Extract<AddFix, { kind: K }>;

export function addRedrive(site: Site, fix: FixOf<'add-dead-letter-queue'>): void {
  const source = locate<'queue'>(site, fix.queue);
  const { part, draft } = source;
  const wantedId = `${part.logicalId}DeadLetterQueue`;
  // Another stack may be made from the same template.
  if (draft.isAddedAs(wantedId)) return;
  const written = propertiesOf(source);
  const id = addQueue(source, wantedId, { ...typeOf(source), ...encryptionOf(written) }, fix.retention);

  const usual = defaultReceives({
    visibility: knownOr(part.visibilityTimeout, undefined),
    retention: knownOr(part.retention, undefined),
    delay: knownOr(part.delay, undefined),
  });
  const maxReceiveCount = site.objectivesOf(part).rideOut.isDefault ? usual : Math.max(usual, fix.maxReceiveCount);
  draft.set([...propertiesPathOf(source), 'RedrivePolicy'], { deadLetterTargetArn: getArn(id), maxReceiveCount });
  watch(site, source, id);
}

/** For a subscription or the target of a rule, whose queue is in the same template. */
export function addDeliveryFailures(site: Site, fix: FixOf<'add-delivery-dead-letter-queue'>): void {
  const route = locate<'route'>(site, fix.route);
  const { part, draft } = route;
  const queue = site.topology.find('queue', part.targetArn);
  if (queue?.source.stack !== part.source.stack || (!('service' in part.sender) && part.via !== 'rule')) {
    throw part.via === 'schedule' ? new Blocked('needs-decision') : outOfReach(site, part);
  }
  const target = locate<'queue'>(site, queue);
  const path = settingPathOf(route, queue);
  const producer = referTo(site, { arn: part.producerArn, label: site.topology.labelOf(part.producerArn) }, part);
  const wantedId = `${part.logicalId}${part.via === 'rule' ? queue.logicalId : ''}DeliveryFailures`;
  if (draft.isAddedAs(wantedId)) return;

  // No service can use the key that AWS manages, and EventBridge takes only a standard queue.
  const hasCustomerKey = isKnown(queue.encryption) && queue.encryption.kind === 'customer';
  const settings = {
    ...(part.via === 'subscription' && typeOf(target)),
    ...encryptionOf(hasCustomerKey ? propertiesOf(target) : {}),
  };
  if (hasCustomerKey && conditionsBeyond(route.condition, { arn: undefined, ...target }).length > 0)
    throw outOfReach(site, part);
  const subject = { ...target, owner: route.owner, condition: route.condition };
  const id = addQueue(subject, wantedId, settings, fix.retention);

  const service = part.via === 'rule' ? 'events.amazonaws.com' : (part.sender as { service: string }).service;
  const PolicyDocument = policyDocument(serviceStatement(service, 'sqs:SendMessage', getArn(id), producer.arn));
  const Properties = { Queues: [ref(id)], PolicyDocument };
  draft.addResource(`${id}Policy`, { Type: 'AWS::SQS::QueuePolicy', Condition: route.condition, Properties }, id);
  draft.set(path, part.via === 'rule' ? { Arn: getArn(id) } : { deadLetterTargetArn: getArn(id) });
  watch(site, subject, id, target.condition === undefined ? `\${${queue.logicalId}.Arn}` : 'QUEUE');
}

/**
 * It has no name, so it can be retained even when the update that adds it is rolled back: it may hold messages by
 * then, and the next attempt makes another.
 */
function addQueue(source: Located<Queue>, wantedId: string, settings: Fields, retention: number): string {
  const queue = {
    Type: 'AWS::SQS::Queue',
    Condition: source.condition,
    DeletionPolicy: 'Retain',
    UpdateReplacePolicy: 'Retain',
    Properties: {
      ...settings,
      MessageRetentionPeriod: retention,
      ReceiveMessageWaitTimeSeconds: SQS.receiveWaitTime.max,
      // Policies that grant by tag, and cost reports, then cover both queues.
      Tags: fieldsOf(source.draft.resource(source.owner).Properties).Tags,
    },
  };
  const isOfQueue = source.draft.resource(source.owner).Type === queue.Type;
  const Properties = isOfQueue ? queue.Properties : { ...queue.Properties, Tags: undefined };
  return source.draft.addResource(wantedId, { ...queue, Properties }, source.owner);
}

function watch(site: Site, subject: Located<Queue>, id: string, fallback?: string): void {
  if (site.severities?.['no-dlq-alarm'] === 'off') return;
  addDeadLetterAlarms(site, subject, { logicalId: id, after: id, fallback });
}

/** As it is written, so that both queues follow the same parameter. A wider deduplication scope could drop messages. */
function typeOf(queue: Located<Queue>): Fields {
  const { FifoQueue, DeduplicationScope } = propertiesOf(queue);
  const isAlwaysStandard = queue.part.fifo === false && functionName(FifoQueue) === undefined;
  return isAlwaysStandard ? {} : { FifoQueue, DeduplicationScope };
}

function encryptionOf({ KmsMasterKeyId }: Fields): Fields {
  return KmsMasterKeyId ? { KmsMasterKeyId } : { SqsManagedSseEnabled: true };
}

function settingPathOf(route: Located<Route>, queue: Queue): KeyPath {
  const { part, draft, owner } = route;
  const path = ['Resources', owner, 'Properties'];
  if (isWrittenOut(route)) return [...path, 'RedrivePolicy'];
  const targets = draft.resource(owner).Type === 'AWS::Events::Rule' ? draft.get([...path, 'Targets']) : [];
  const isRoute = ({ Id, Arn, DeadLetterConfig }: Fields): boolean =>
    DeadLetterConfig === undefined && (part.id.endsWith(`/${textOf(Id)}`) || logicalIdIn(Arn) === queue.logicalId);
  const index = listOf(targets).map(fieldsOf).findIndex(isRoute);
  if (index < 0) throw notWritten(part);
  return [...path, 'Targets', String(index), 'DeadLetterConfig'];
}

function outOfReach({ topology }: Site, { targetArn }: Route): Blocked {
  return new Blocked({ kind: 'out-of-reach', label: topology.labelOf(targetArn) });
}
