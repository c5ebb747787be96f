/** What follows from the permissions boundary of a role. */
import { AccessFault, Attempt, callerId, callerName } from './attempt';
import { Denial } from '../../aws/iam/access';
import { manualStep } from '../../fixes';
import { Topology } from '../topology';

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
