/** What follows from the permissions boundary of a role. */
import { AccessFault, Attempt, callerId, callerName } from './attempt';
import { Denial } from '../../aws/iam/access';
import { Unknown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { sendingRolesOf } from '../producers';
import { Gap, Topology } from '../topology';

/** @param actions All that the boundary keeps out. */
export function boundaryFault(
  topology: Topology,
  { caller, resource, user }: Attempt,
  by: Denial['by'],
  actions: readonly string[],
): AccessFault {
  const role = caller.kind === 'role' ? topology.find('role', caller.arn) : undefined;
  const target = by === 'key' ? `the KMS key of ${resource.label}` : resource.label;
  return {
    part: role ?? resource,
    related: [resource, user, role],
    aspect: `${callerId(caller, topology)} ${resource.logicalId}`,
    reason:
      `${callerName(caller, topology)} has a permissions boundary ` +
      `that does not allow ${actions.join(', ')} on ${target}`,
    fix: manualStep('widen-boundary'),
  };
}

/** The roles that send or consume under a boundary that cannot be read. */
export function unreadBoundariesIn(topology: Topology): Gap[] {
  const bounded = topology.all('role').filter(({ boundary }) => boundary instanceof Unknown);
  if (bounded.length === 0) return [];
  const queues = topology.all('queue');
  const users = new Set([
    ...queues.flatMap((queue) => topology.consumersOf(queue)).map((consumer) => topology.roleArnOf(consumer)),
    ...[...queues, ...topology.all('topic')].flatMap((each) => sendingRolesOf(each, topology)).map(({ arn }) => arn),
    ...topology.all('route').flatMap(({ sender }) => ('roleArn' in sender ? sender.roleArn : [])),
  ]);
  return bounded
    .filter(({ arn }) => users.has(arn))
    .map((role) => new Gap(role, { kind: 'boundary-unread', because: (role.boundary as Unknown).cause }));
}
