import { parseArn } from '../../aws/arn';
import { authorize, isDenied } from '../../aws/iam/access';
import { resourcesGrantedByName } from '../../aws/iam/policy-grants';
import { fitsWildcard } from '../../common/wildcard';
import { AnyPart, Handover, Part, Queue, Route, Topic, Topology } from '../../topology';
import { mayAddAnyResource } from '../../topology/topology';

const POLICY_ACTIONS = {
  queue: ['sqs:SetQueueAttributes', 'sqs:AddPermission'],
  topic: ['sns:SetTopicAttributes', 'sns:AddPermission'],
};

/** A role that is allowed by name to change the policy of whatever fits the pattern. */
interface PolicyGrant {
  readonly role: Part;
  readonly pattern: string;
}

/** The topology's parts, where each queue, topic or invoked function whose policy may be set by code says so. */
export function withPolicySetters(topology: Topology): AnyPart[] {
  const grants = { queue: policyGrantsOn('queue', topology), topic: policyGrantsOn('topic', topology) };
  const unread = new Map(topology.gaps.filter(mayAddAnyResource).map(({ part }) => [part.source.stack, part]));
  return topology.parts.map((part) => {
    if (part.kind === 'route') return withUnreadPermissions(part, unread.get(part.source.stack), topology);
    if (part.kind !== 'queue' && part.kind !== 'topic') return part;
    const setter =
      topology.handoversOf(part).find((handover) => maySetPolicy(handover, part, topology))?.part ??
      grants[part.kind].find(({ pattern }) => fitsWildcard(pattern, part.arn))?.role ??
      (topology.policiesOf(part).length === 0 ? unread.get(part.source.stack) : undefined);
    if (!setter) return part;
    return { ...part, policySetByCode: { kind: 'policy-set-by-code', setter: setter.label, target: part.label } };
  });
}

/** An include or a loop that was not read may hold the permission by which a route invokes its function. */
function withUnreadPermissions(route: Route, unread: Part | undefined, topology: Topology): Route {
  if (!route.functionGuard || !unread) return route;
  const cause = {
    kind: 'policy-set-by-code',
    setter: unread.label,
    target: topology.labelOf(route.targetArn),
  } as const;
  return { ...route, functionGuard: { ...route.functionGuard, policySetByCode: cause } };
}

/** A grant on everything, as a role that deploys has, says nothing about one queue. */
function policyGrantsOn(kind: 'queue' | 'topic', topology: Topology): PolicyGrant[] {
  const singlesOut = (pattern: string): boolean => /^[^*?]/.test(parseArn(pattern)?.resource ?? '');
  return topology.all('role').flatMap((role) =>
    POLICY_ACTIONS[kind]
      .flatMap((action) => resourcesGrantedByName(role.policy, action))
      .filter(singlesOut)
      .map((pattern) => ({ role, pattern })),
  );
}

/** A custom resource may, unless its role rules that out. A program must be allowed it by name. */
function maySetPolicy(handover: Handover, { kind, arn }: Queue | Topic, topology: Topology): boolean {
  if (!('roleArn' in handover)) return handover.to === 'macro';
  const role = topology.find('role', handover.roleArn ?? '');
  if (!role) return handover.to === 'custom-resource';
  return POLICY_ACTIONS[kind].some((action) => {
    if (handover.to === 'program') {
      return resourcesGrantedByName(role.policy, action).some((pattern) => fitsWildcard(pattern, arn));
    }
    return !isDenied(authorize(topology.caller({ roleArn: role.arn }), action, { arn }));
  });
}
