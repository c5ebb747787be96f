import { parseArn } from '../../aws/arn';
import { Condition, Statement } from '../../aws/iam/policy';
import { anyPatternFits, like, likeInAnyCase, PatternsTest } from '../../aws/iam/policy-matching';
import { isKnown } from '../../aws/unknown';
import { ResourcePolicy } from '../../topology';

/** Condition keys that say who is calling, or on whose behalf. */
const IDENTIFYING = new RegExp(
  `^(${[
    'aws:source(arn|account|owner|orgid|orgpaths|vpc|vpcarn|vpce|ip)',
    'aws:principal(arn|account|orgid|orgpaths)',
    'aws:vpce(account|orgid|orgpaths)',
    'aws:userid',
    'sns:endpoint',
  ].join('|')})$`,
);

/** The Allow statements that nothing in the policy limits to known callers. */
export function unlimitedGrants({ policy, targetArns }: ResourcePolicy): Statement[] {
  const targetTests = targetArns.map((arn) => anyPatternFits(like, arn));
  const statements = policy.filter(isKnown).filter((statement) => mayConcern(statement, targetTests));
  const fences = statements.filter(deniesStrangers);
  return statements.filter(
    (statement) => statement.effect === 'Allow' && !limitsCallers(statement) && !isFencedIn(statement, fences),
  );
}

export function grantsEveryone({ principals }: Statement): boolean {
  return principals !== undefined && (principals.negated || (principals.values.AWS ?? []).includes('*'));
}

/** False for a statement that names only the ARNs of other resources. */
function mayConcern({ resources }: Statement, targetTests: readonly PatternsTest[]): boolean {
  if (!resources || resources.negated) return true;
  const { values } = resources;
  return values.some((pattern) => !parseArn(pattern)) || targetTests.some((fits) => fits(values) !== false);
}

/** A Deny for every caller but some that it identifies, such as those outside an organization. */
function deniesStrangers({ effect, conditions }: Statement): boolean {
  return effect === 'Deny' && conditions.some((each) => identifiesCaller(each) && each.operator.includes('Not'));
}

/** Whether such Deny statements cover every action that the statement grants. */
function isFencedIn({ actions }: Statement, fences: readonly Statement[]): boolean {
  const granted = actions.negated ? ['sqs:*'] : actions.values.map((action) => (action === '*' ? 'sqs:*' : action));
  return granted.every((action) => fences.some((fence) => coversAction(fence, action)));
}

function coversAction({ actions }: Statement, action: string): boolean {
  const isListed = actions.values.some((pattern) => likeInAnyCase(pattern, action) !== false);
  return actions.negated ? !isListed : isListed;
}

function limitsCallers(statement: Statement): boolean {
  return statement.conditions.some((condition) => {
    const isNegative = /Not|^Null$/.test(condition.operator);
    // These operators also hold for a caller that lacks the key. A service always sends it, but anyone else need not.
    const isOptional = /IfExists$|^ForAllValues:/.test(condition.operator) && grantsEveryone(statement);
    return identifiesCaller(condition) && !isNegative && !isOptional;
  });
}

function identifiesCaller({ key, values }: Condition): boolean {
  return IDENTIFYING.test(key) && !values.some(fitsAnyAccount);
}

function fitsAnyAccount(value: string): boolean {
  const arn = parseArn(value);
  // A pattern may end after its account.
  if (!arn && /^arn:[^:]*:[^:]*:[^:]*:[^*?:]+\*$/.test(value)) return false;
  if (!arn) return value === '*' || value.endsWith('/0') || /^arn:.*\*$/.test(value);
  // The ARN of a bucket has no account, but its name is unique.
  return arn.service === 's3' ? arn.resource === '*' : arn.account === '*';
}
