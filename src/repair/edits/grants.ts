/** Adds one statement for one missing grant. No statement that is there is changed. */
import { onlyIf } from './expressions';
import { conditionsBeyond, referTo } from './references';
import { isWrittenOut, locate, Located, propertiesPathOf, Site } from './site';
import { Grantable, GrantFix, PolicyHolder, ServiceGrant } from '../../fixes';
import { ref } from '../../template/sam/expressions';
import { Fields, fieldsOf, listOf } from '../../template/values';
import { ResourcePolicy } from '../../topology';
import { Blocked } from '../obstacle';

const IN_THIS_ACCOUNT = { StringEquals: { 'aws:SourceAccount': ref('AWS::AccountId') } };

export function policyDocument(statement: unknown): Fields {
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

/** In the role itself where that can be, so that whatever waits for the role also waits for the grant. */
function grantToRole(site: Site, roleArn: string | undefined, actions: readonly string[], target: Grantable): void {
  const part = roleArn === undefined ? undefined : site.topology.find('role', roleArn);
  if (!part) throw new Blocked({ kind: 'out-of-reach', label: 'the role' });
  const role = locate<'role'>(site, part);
  const { draft, owner, condition } = role;
  const resource = referTo(site, target, part);
  const document = policyDocument({ Effect: 'Allow', Action: actions, Resource: resource.arn });
  const conditions = conditionsBeyond(condition, resource);
  const name = [actions[0].split(':')[1], target.label]
    .join('')
    .replace(/[^A-Za-z0-9]/g, '')
    .slice(0, 100);

  const path = ['Resources', owner, 'Properties', 'Policies'];
  const policies = draft.get(path) ?? [];
  if (Array.isArray(policies) && holdsItsPolicies(role) && !keyNamesRole(site, target, role)) {
    const PolicyName = unusedName(
      name,
      policies.map((policy) => fieldsOf(policy).PolicyName),
    );
    const policy = isWrittenOut(role) ? { PolicyName, PolicyDocument: document } : document;
    if (!JSON.stringify(policies).includes(JSON.stringify(document))) draft.append(path, onlyIf(conditions, policy));
    return;
  }
  if (condition !== undefined && conditions.length > 0)
    throw new Blocked({ kind: 'out-of-reach', label: target.label });
  const id = `${part.logicalId}${name}Policy`;
  if (draft.isAddedAs(id)) return;
  const Properties = { PolicyName: name, Roles: [ref(part.logicalId)], PolicyDocument: document };
  draft.addResource(id, { Type: 'AWS::IAM::Policy', Condition: condition ?? conditions[0], Properties }, owner);
}

/** SAM passes a function's `Policies` to the function's own role, but not to the roles of its events. */
function holdsItsPolicies(role: Located): boolean {
  return isWrittenOut(role) || role.part.logicalId === `${role.owner}Role`;
}

/** The role could not then name the key in turn. */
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
  const policy = policyOf(site, resource);
  const target = referTo(site, resource, policy.part);
  const Condition = { Bool: { 'aws:SecureTransport': 'false' } };
  const statement = { Effect: 'Deny', Principal: '*', Action: action, Resource: target.arn, Condition };
  const sid = resource.kind === 'topic' ? 'DenyPlainHttp' : undefined;
  addStatement(policy, 'PolicyDocument', statement, conditionsBeyond(policy.condition, target), sid);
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
  holder.draft.append(path, onlyIf(conditions, { Sid, ...statement }));
}

function unusedName(wanted: string, taken: readonly unknown[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted}${count}`;
  return name;
}
