import { Catalog, Entry } from './catalog';
import { Guarded } from '../../aws/iam/access';
import { parsePolicy, Policy } from '../../aws/iam/policy';
import { hasPlaceholder, Unknown } from '../../aws/unknown';
import { addTo } from '../../common/group-by';
import { FunctionReference } from '../resolve/arns';

/** The policies that `AWS::Lambda::Permission`s give to functions. An alias or a version has one of its own. */
export class FunctionPolicies {
  private readonly policies = new Map<string, Policy[number][]>();
  /** Permissions whose function is not known, and so may be any. */
  private readonly unplaced: Entry[] = [];

  constructor(private readonly catalog: Catalog) {
    for (const permission of catalog.ofType('AWS::Lambda::Permission')) {
      const fn = catalog.functionOf(permission);
      if (!catalog.find(fn.arn) && hasPlaceholder(fn.arn)) this.unplaced.push(permission);
      addTo(this.policies, qualifiedArn(fn), statementOf(permission, qualifiedArn(fn)));
    }
  }

  public get byArn(): ReadonlyMap<string, Policy> {
    return this.policies;
  }

  /** What a service meets when it invokes this target. Undefined unless that is a function in these templates. */
  public guardOf(target: string, from: Entry): Guarded | undefined {
    if (this.catalog.find(this.catalog.target(target, from))?.type !== 'AWS::Lambda::Function') return undefined;
    const arn = qualifiedArn(this.catalog.function(target, from));
    const possible = this.unplaced.map(({ part }) => new Unknown({ kind: 'unplaced-permission', name: part.label }));
    return { arn, policy: [...(this.policies.get(arn) ?? []), ...possible] };
  }
}

function qualifiedArn({ arn, qualifier }: FunctionReference): string {
  return qualifier === undefined ? arn : `${arn}:${qualifier}`;
}

/** The statement that Lambda makes of a permission. */
function statementOf({ properties }: Entry, Resource: string): Policy[number] {
  const [principal, action] = [properties.at('Principal'), properties.at('Action')];
  const [sourceArn, sourceAccount] = [properties.at('SourceArn'), properties.at('SourceAccount')];
  const unknown = principal.unknown ?? action.unknown;
  if (unknown) return new Unknown(unknown.cause);
  const Statement = {
    Effect: 'Allow',
    Principal: principal.text().includes('.amazonaws.com') ? { Service: principal.text() } : principal.text(),
    Action: action.text(),
    Resource,
    Condition: {
      ArnLike: sourceArn.isSet ? { 'aws:SourceArn': sourceArn.text() } : {},
      StringEquals: sourceAccount.isSet ? { 'aws:SourceAccount': sourceAccount.text() } : {},
    },
  };
  return parsePolicy({ Statement })[0];
}
