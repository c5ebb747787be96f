import { Catalog, Entry } from './catalog';
import { outsidePolicy } from './managed-policies';
import { readPolicyDocument } from './policy-document';
import { Property } from './property';
import { Policy } from '../../aws/iam/policy';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { addTo } from '../../common/group-by';
import { existsWith } from '../../topology';

const IDENTITY_KINDS = ['Role', 'User', 'Group'];

/** Gathers what each role and user may do, wherever in the templates it is granted. */
export class Permissions {
  /** The policy resources that name a role, user or group, by its account, kind and name. */
  private readonly attached = new Map<string, Entry[]>();
  private readonly groups = new Map<string, Entry>();

  constructor(private readonly catalog: Catalog) {
    for (const kind of IDENTITY_KINDS) {
      for (const policy of catalog.ofType('AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy', `AWS::IAM::${kind}Policy`)) {
        for (const name of attachedNames(policy, kind)) addTo(this.attached, keyOf(policy, kind, name), policy);
      }
    }
    for (const group of catalog.ofType('AWS::IAM::Group')) this.groups.set(keyOf(group, 'Group', group.name), group);
  }

  /** All the statements that apply to a role, user or group. */
  public policyOf(identity: Entry): Policy {
    const { properties, type, name } = identity;
    const kind = type.slice('AWS::IAM::'.length);
    const inline = properties.at('Policies').items();
    const managedArns = properties.at('ManagedPolicyArns').items();
    const attached = this.attached.get(keyOf(identity, kind, name)) ?? [];
    const groups = kind === 'User' ? properties.at('Groups').itemTexts() : [];
    return [
      ...inline.flatMap((policy) => readPolicyDocument(policy.at('PolicyDocument'))),
      ...managedArns.flatMap((arn) => this.managed(arn, identity)),
      ...attached.flatMap((policy) => statementsOf(policy, identity)),
      ...groups.flatMap((group) => this.ofGroup(group, identity)),
    ];
  }

  /** Undefined if the role or user has no permissions boundary. */
  public boundaryOf(identity: Entry): Value<Policy> | undefined {
    const arn = identity.properties.at('PermissionsBoundary');
    if (!arn.unknown && arn.text() === '') return undefined;
    const statements = this.managed(arn, identity);
    return statements.length === 1 && !isKnown(statements[0]) ? statements[0] : statements;
  }

  private managed(arn: Property, identity: Entry): Policy {
    if (arn.unknown) return [arn.unknown];
    const policy = this.catalog.find(arn.text());
    return policy ? statementsOf(policy, identity) : outsidePolicy(arn.text());
  }

  private ofGroup(name: string, user: Entry): Policy {
    const group = this.groups.get(keyOf(user, 'Group', name));
    return group ? this.policyOf(group) : [new Unknown({ kind: 'outside', target: { type: 'group', name } })];
  }
}

/** The roles, users or groups that a policy resource may be attached to, as in its `Roles` or its `RoleName`. */
function attachedNames({ properties }: Entry, kind: string): Set<string> {
  const written = [...properties.at(`${kind}s`).items(), properties.at(`${kind}Name`)];
  return new Set(written.flatMap((name) => name.alternatives()).map((name) => name.text()));
}

function keyOf({ environment }: Entry, kind: string, name: string): string {
  return `${environment.account} ${kind} ${name}`;
}

/** A conditional policy grants nothing for certain, unless it is created whenever the identity is. */
function statementsOf(policy: Entry, identity: Entry): Policy {
  const exists = existsWith(policy.part, identity.part);
  return isKnown(exists) ? readPolicyDocument(policy.properties.at('PolicyDocument')) : [exists];
}
