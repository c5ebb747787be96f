/** Keys that give no data key to anyone, whatever the policies say. */
import { knownOr } from '../../aws/unknown';
import { malformedKeyOf, Queue, Topic } from '../messaging';
import { sendingRolesOf } from '../producers';
import { Topology } from '../topology';

export const SYMMETRIC_KEY = 'SYMMETRIC_DEFAULT';

export function hasUnusableKey(resource: Queue | Topic, topology: Topology): boolean {
  if (malformedKeyOf(resource) !== undefined) return true;
  const key = topology.keyOf(resource);
  return key !== undefined && (key.enabled === false || knownOr(key.spec, SYMMETRIC_KEY) !== SYMMETRIC_KEY);
}

/** SQS leaves a dead letter encrypted as it was, so a queue that nothing else fills or reads does not use its key. */
export function isOnlyRedriveTarget(resource: Queue | Topic, topology: Topology): boolean {
  if (resource.kind !== 'queue') return false;
  const sources = topology.failuresInto(resource);
  const users = [
    ...topology.routesTo(resource.arn),
    ...topology.consumersOf(resource),
    ...sendingRolesOf(resource, topology),
  ];
  return users.length === 0 && sources.length > 0 && sources.every(({ kind }) => kind === 'queue');
}
