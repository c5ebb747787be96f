import { isKnown } from '../../aws/unknown';
import { Queue, Role, Topic, Topology } from '../../topology';
import { denialOf, sendActionOn } from '../../topology/access/denials';
import { grantedTargetsOf } from '../../topology/producers';
import { deniedSo } from '../elsewhere';
import { defineRule } from '../rule';

export const producerCannotEncrypt = defineRule({
  id: 'producer-cannot-encrypt',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A role may send to a queue or topic, but may not use its key',
  explanation: 'Every send fails without kms:GenerateDataKey and kms:Decrypt.',
  on: ['role'],
  *judge(role, topology) {
    const caller = topology.caller({ roleArn: role.arn });
    for (const resource of grantedTargetsOf(role, topology)) {
      if (isSentToByRoute(resource, role, topology)) continue;
      const action = sendActionOn(resource);
      const denial = denialOf(topology, { caller, action, resource, user: role });
      if (!isKnown(denial)) yield denial;
      else if (denial?.by === 'key') yield deniedSo(denial, `every ${action} fails`, topology);
    }
  },
});

/** Whether a route sends there as this role. `delivery-denied` then reports the key, except for a workflow's step. */
function isSentToByRoute(resource: Queue | Topic, role: Role, topology: Topology): boolean {
  const failures = resource.kind === 'queue' ? topology.failuresInto(resource) : [];
  return [...topology.routesTo(resource.arn), ...failures]
    .filter((source) => source.kind === 'route')
    .some((route) => !('isWorkflowStep' in route) && 'roleArn' in route.sender && route.sender.roleArn === role.arn);
}
