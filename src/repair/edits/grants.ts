/** Adds one statement for one missing grant. No statement that is there is changed. */
import { onlyIf } from './expressions';
import { conditionsBeyond, Reference, referTo } from './references';
import { isWrittenOut, locate, Located, propertiesPathOf, Site } from './site';
import { Grantable, GrantFix, PolicyHolder, ServiceGrant } from '../../fixes';
import { getArn, ref } from '../../template/sam/expressions';
import { Fields, fieldsOf, functionName, isFields, listOf } from '../../template/values';
import { ResourcePolicy, Role } from '../../topology';
import { Blocked } from '../obstacle';

/** IAM allows 128 characters, and a number may follow. */
const MAX_POLICY_NAME_LENGTH = 120;
const IN_THIS_ACCOUNT = { StringEquals: { 'aws:SourceAccount': ref('AWS::AccountId') } };

function policyDocument(statement: unknown): Fields {
  return { Version: '2012-10-17', Statement: [statement] };
}

export function addGrant(site: Site, fix: GrantFix): void {
  switch (fix.kind) {
    case 'grant-to-role':
      return grantToRole(site, fix.roleArn, fix.actions, fix.resource);
    case 'grant-key-to-role':
      return grantToRole(site, fix.roleArn, fix.actions, fix.key);
    case 'grant-in-key-policy':
      return grantInKeyPolicy(site, fix);
    case 'deny-plain-http':
      return denyPlainHttp(site, fix.resource, fix.action);
    default:
      return grantToService(site, fix);
  }
}

/** The statement that lets a service send on behalf of one source. */
export function serviceStatement(service: string, action: string, resource: unknown, sourceArn: unknown): Fields {
  const fromSource = sourceArn === undefined ? {} : { ArnEquals: { 'aws:SourceArn': sourceArn } };
  // The ARN of a bucket names no account, and whoever owns its name could send.
  const needsAccount = sourceArn === undefined || service === 's3.amazonaws.com';
  const Condition = { ...fromSource, ...(needsAccount && IN_THIS_ACCOUNT) };
  return { Effect: 'Allow', Principal: { Service: service }, Action: action, Resource: resource, Condition };
}

function grantToRole(site: Site, roleArn: string | undefined, actions: readonly string[], target: Grantable): void {
  const role = roleWith(site, roleArn);
  const reference = referTo(site, target, role.part);
  allowRole(site, role.part.arn, actions, { ...target, reference, namesRole: keyNamesRole(site, target, role) });
}

/** What a role is to be allowed to use. */
interface GrantTarget {
  readonly label: string;
  readonly reference: Reference;
  /** It refers to the role, which therefore cannot refer to it. */
  readonly namesRole?: boolean;
}

/** In the role itself where that can be, so that whatever waits for the role also waits for the grant. */
export function allowRole(site: Site, roleArn: string, actions: readonly string[], target: GrantTarget): void {
  const role = roleWith(site, roleArn);
  const { part, draft, owner, condition } = role;
  const { label, reference, namesRole } = target;
  const PolicyDocument = policyDocument({ Effect: 'Allow', Action: actions, Resource: reference.arn });
  const conditions = conditionsBeyond(condition, reference);
  const [, verb] = actions[0].split(':');
  const name = (verb + label).replace(/[^A-Za-z0-9]/g, '').slice(0, MAX_POLICY_NAME_LENGTH);

  const path = ['Resources', owner, 'Properties', 'Policies'];
  const policies = draft.get(path) ?? [];
  if (Array.isArray(policies) && holdsItsPolicies(role) && !namesRole) {
    if (JSON.stringify(policies).includes(JSON.stringify(PolicyDocument))) return;
    const takenNames = policies.map((policy) => fieldsOf(policy).PolicyName);
    const policy = isWrittenOut(role) ? { PolicyName: unusedName(name, takenNames), PolicyDocument } : PolicyDocument;
    return draft.append(path, onlyIf(conditions, policy));
  }

  // A resource can have only one condition.
  if (condition !== undefined && conditions.length > 0) throw new Blocked({ kind: 'out-of-reach', label });
  const id = `${part.logicalId}${name}Policy`;
  if (draft.isAddedAs(id)) return;
  const Properties = { PolicyName: name, Roles: [ref(part.logicalId)], PolicyDocument };
  draft.addResource(id, { Type: 'AWS::IAM::Policy', Condition: condition ?? conditions[0], Properties }, owner);
}

function roleWith(site: Site, arn: string | undefined): Located<Role> {
  const role = arn === undefined ? undefined : site.topology.find('role', arn);
  if (!role) throw new Blocked({ kind: 'out-of-reach', label: 'the role' });
  return locate<'role'>(site, role);
}

/** SAM passes a function's `Policies` to the function's own role, but not to the roles of its events. */
function holdsItsPolicies(role: Located): boolean {
  return isWrittenOut(role) || role.part.logicalId === `${role.owner}Role`;
}

function keyNamesRole(site: Site, { arn }: Grantable, { part, draft }: Located): boolean {
  const key = site.topology.find('key', arn);
  return key !== undefined && JSON.stringify(draft.resource(key.logicalId)).includes(part.logicalId);
}

function grantInKeyPolicy(site: Site, fix: Extract<GrantFix, { kind: 'grant-in-key-policy' }>): void {
  const { topology } = site;
  const { service, roleArn = '', actions } = fix;
  const part = topology.find('key', fix.key.arn);
  if (!part) throw new Blocked({ kind: 'out-of-reach', label: fix.key.label });
  const key = locate(site, part);
  const allow = (Principal: Fields): Fields => ({ Effect: 'Allow', Principal, Action: actions, Resource: '*' });
  if (service === undefined) {
    const role = referTo(site, { arn: roleArn, label: topology.labelOf(roleArn) }, part);
    return addStatement(key, 'KeyPolicy', allow({ AWS: role.arn }), conditionsBeyond(key.condition, role));
  }
  // EventBridge tells KMS no source when it publishes to an encrypted topic.
  const hidesSource =
    service === 'events.amazonaws.com' && topology.all('topic').some((topic) => topology.keyOf(topic) === part);
  addStatement(key, 'KeyPolicy', {
    ...allow({ Service: service }),
    ...(!hidesSource && { Condition: IN_THIS_ACCOUNT }),
  });
}

function grantToService(site: Site, { service, action, resource, source }: ServiceGrant): void {
  const policy = policyOf(site, resource);
  const target = referTo(site, resource, policy.part);
  // One statement then serves every alarm of the account.
  const sender = service === 'cloudwatch.amazonaws.com' ? { arn: undefined } : referTo(site, source, policy.part);
  const statement = serviceStatement(service, action, target.arn, sender.arn);
  const conditions = conditionsBeyond(policy.condition, target, sender);
  addStatement(policy, 'PolicyDocument', statement, conditions, resource.kind === 'topic' ? 'AllowService' : undefined);
}

function denyPlainHttp(site: Site, resource: PolicyHolder, action: string): void {
  const Condition = { Bool: { 'aws:SecureTransport': 'false' } };
  const denial = (Resource: unknown): Fields => ({
    Effect: 'Deny',
    Principal: '*',
    Action: action,
    Resource,
    Condition,
  });
  const queue = site.topology.find('queue', resource.arn);
  if (queue && site.topology.policiesOf(queue).length === 0) {
    const located = locate(site, queue);
    // A queue that this run adds has no live policy to overwrite.
    if (located.draft.isAdded(located.owner)) {
      return addQueuePolicy(located, located.owner, denial(getArn(located.owner)));
    }
  }
  const policy = policyOf(site, resource);
  const target = referTo(site, resource, policy.part);
  const sid = resource.kind === 'topic' ? 'DenyPlainHttp' : undefined;
  addStatement(policy, 'PolicyDocument', denial(target.arn), conditionsBeyond(policy.condition, target), sid);
}

/** Only for a queue that this run adds. The policy shares the subject's template and condition. */
export function addQueuePolicy({ draft, condition }: Located, queueId: string, statement: Fields): void {
  const id = `${queueId}Policy`;
  if (draft.isAddedAs(id)) return;
  const Properties = { Queues: [ref(queueId)], PolicyDocument: policyDocument(statement) };
  draft.addResource(id, { Type: 'AWS::SQS::QueuePolicy', Condition: condition, Properties }, queueId);
}

/** A first policy would replace whatever is live. */
function policyOf(site: Site, { arn }: PolicyHolder): Located<ResourcePolicy> {
  const policy = site.topology.policiesOn(arn).at(-1);
  if (!policy) throw new Blocked('no-policy');
  return locate<'policy'>(site, policy);
}

/** @param sid For a topic, since SNS wants a different one on each statement. */
function addStatement(
  holder: Located,
  property: string,
  statement: Fields,
  conditions: string[] = [],
  sid?: string,
): void {
  const path = [...propertiesPathOf(holder), property, 'Statement'];
  const statements = listOf(holder.draft.get(path));
  // A key without a policy has the default one, which a first statement would replace.
  if (holder.draft.get(path.slice(0, -1)) === undefined) throw new Blocked('no-policy');
  const isAlreadyThere = JSON.stringify(statements).includes(JSON.stringify(statement).slice(1));
  if (isAlreadyThere) return;
  const Sid =
    sid &&
    unusedName(
      sid,
      statements.map((each) => fieldsOf(each).Sid),
    );
  // A policy may give its one statement without a list around it.
  const written = holder.draft.get(path);
  if (isFields(written) && functionName(written) === undefined) holder.draft.replace(path, [written]);
  holder.draft.append(path, onlyIf(conditions, { Sid, ...statement }));
}

function unusedName(wanted: string, taken: readonly unknown[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted}${count}`;
  return name;
}
