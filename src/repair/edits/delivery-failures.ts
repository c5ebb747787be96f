/** Adds a queue for what a subscription, a rule or a schedule cannot deliver to a queue of the same template. */
import { addDeadLetterQueue, typeOf, watchDeadLetterQueue } from './dead-letter-queues';
import { logicalIdIn } from './expressions';
import { addQueuePolicy, allowRole, serviceStatement } from './grants';
import { referTo } from './references';
import { isWrittenOut, locate, Located, locateWritten, notWritten, propertiesOf, Site } from './site';
import { knownOr } from '../../aws/unknown';
import { AddFix } from '../../fixes';
import { KeyPath } from '../../template/files/document';
import { getArn } from '../../template/sam/expressions';
import { Fields, fieldsOf, listOf, textOf } from '../../template/values';
import { Queue, Route } from '../../topology';
import { Blocked } from '../obstacle';

const SEND = 'sqs:SendMessage';

export function addDeliveryFailures(
  site: Site,
  fix: Extract<AddFix, { kind: 'add-delivery-dead-letter-queue' }>,
): void {
  const { topology } = site;
  const route = locate<'route'>(site, fix.route);
  const { part, draft, owner, condition } = route;
  const queue = topology.find('queue', part.targetArn);
  if (queue?.source.stack !== part.source.stack) {
    throw new Blocked({ kind: 'out-of-reach', label: topology.labelOf(part.targetArn) });
  }
  const wantedId = `${part.logicalId}${part.via === 'rule' ? queue.logicalId : ''}DeliveryFailures`;
  if (draft.isAddedAs(wantedId)) return;

  const target = locateWritten<'queue'>(site, queue);
  const path = settingPathOf(route, queue);
  const id = addDeadLetterQueue(route, { wantedId, inherited: inheritedBy(route, target), retention: fix.retention });
  draft.set(path, part.via === 'subscription' ? { deadLetterTargetArn: getArn(id) } : { Arn: getArn(id) });
  admitSender(site, route, id);
  const fallback = existsWherever(route, target) ? `\${${queue.logicalId}.Arn}` : 'QUEUE';
  watchDeadLetterQueue(site, { ...target, owner, condition }, id, fallback);
}

/** EventBridge takes only a standard queue, and no service can use the key that AWS manages. */
function inheritedBy(route: Located<Route>, target: Located<Queue>): Fields {
  const hasCustomerKey = knownOr(target.part.encryption, undefined)?.kind === 'customer';
  if (hasCustomerKey && !existsWherever(route, target)) {
    throw new Blocked({ kind: 'out-of-reach', label: `the key of ${target.part.label}` });
  }
  return {
    ...(route.part.via === 'subscription' && typeOf(target)),
    KmsMasterKeyId: hasCustomerKey ? propertiesOf(target).KmsMasterKeyId : undefined,
  };
}

function existsWherever(route: Located, { condition }: Located): boolean {
  return condition === undefined || condition === route.condition;
}

/** A rule writes its failures in EventBridge's name, even where it delivers as a role. */
function admitSender(site: Site, route: Located<Route>, queueId: string): void {
  const { part, condition } = route;
  const { sender, via, producerArn } = part;
  const arn = getArn(queueId);
  if (via !== 'rule' && 'roleArn' in sender) {
    const isRoleElsewhere = site.topology.find('role', sender.roleArn)?.source.stack !== part.source.stack;
    if (isRoleElsewhere) throw new Blocked({ kind: 'out-of-reach', label: 'the role' });
    return allowRole(site, sender.roleArn, [SEND], { label: queueId, reference: { arn, condition } });
  }
  const service = 'service' in sender ? sender.service : 'events.amazonaws.com';
  const producer = referTo(site, { arn: producerArn, label: site.topology.labelOf(producerArn) }, part);
  addQueuePolicy(route, queueId, serviceStatement(service, SEND, arn, producer.arn));
}

function settingPathOf(route: Located<Route>, queue: Queue): KeyPath {
  const { part, draft, owner } = route;
  const { Type } = draft.resource(owner);
  const path = ['Resources', owner, 'Properties'];
  if (isWrittenOut(route)) return [...path, 'RedrivePolicy'];
  if (Type === 'AWS::Scheduler::Schedule') return [...path, 'Target', 'DeadLetterConfig'];

  const targets = Type === 'AWS::Events::Rule' ? listOf(draft.get([...path, 'Targets'])).map(fieldsOf) : [];
  const isRoute = ({ Id, Arn, DeadLetterConfig }: Fields): boolean =>
    DeadLetterConfig === undefined && (part.id.endsWith(`/${textOf(Id)}`) || logicalIdIn(Arn) === queue.logicalId);
  const index = targets.findIndex(isRoute);
  if (index < 0) throw notWritten(part);
  return [...path, 'Targets', String(index), 'DeadLetterConfig'];
}
