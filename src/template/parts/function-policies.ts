import { Catalog, Entry } from './catalog';
import { Guarded } from '../../aws/iam/access';
import { parsePolicy, Policy } from '../../aws/iam/policy';
import { hasPlaceholder, Unknown } from '../../aws/unknown';
import { addTo } from '../../common/group-by';
import { once } from '../../common/once';
import { FunctionReference } from '../resolve/arns';

interface ReadPermissions {
  readonly byArn: ReadonlyMap<string, Policy>;
  /** One unknown statement for each permission whose function is not known, and so may be any. */
  readonly unplaced: Policy;
}

/** The policies that `AWS::Lambda::Permission`s give to functions. An alias or a version has one of its own. */
export class FunctionPolicies {
  /** An API may bring hundreds, which matter only once something that we model invokes a function. */
  private readonly permissions = once(() => readPermissions(this.catalog));

  constructor(private readonly catalog: Catalog) {}

  public get byArn(): ReadonlyMap<string, Policy> {
    return this.permissions().byArn;
  }

  /** What a service meets when it invokes this target. Undefined unless that is a function in these templates. */
  public guardOf(target: string, from: Entry): Guarded | undefined {
    if (this.catalog.find(this.catalog.target(target, from))?.type !== 'AWS::Lambda::Function') return undefined;
    const arn = qualifiedArn(this.catalog.function(target, from));
    const { byArn, unplaced } = this.permissions();
    return { arn, policy: [...(byArn.get(arn) ?? []), ...unplaced] };
  }
}

function readPermissions(catalog: Catalog): ReadPermissions {
  const byArn = new Map<string, Policy[number][]>();
  const unplaced: Unknown[] = [];
  for (const permission of catalog.ofType('AWS::Lambda::Permission')) {
    const fn = catalog.functionOf(permission);
    const arn = qualifiedArn(fn);
    addTo(byArn, arn, statementOf(permission, arn));
    if (!catalog.find(fn.arn) && hasPlaceholder(fn.arn)) {
      unplaced.push(new Unknown({ kind: 'unplaced-permission', name: permission.part.label }));
    }
  }
  return { byArn, unplaced };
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
