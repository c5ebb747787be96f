import { Unknown } from '../../aws/unknown';
import { sendingRolesOf } from '../producers';
import { Gap, Topology } from '../topology';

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
