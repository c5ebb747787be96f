import { Matcher, Policy, Statement } from './policy';
import { conditionHolds } from './policy-conditions';
import { anyPatternFits, equals, like, likeInAnyCase } from './policy-matching';
import { IamRequest, Principal } from './policy-request';
import { globalPrincipal } from './service-principal';
import { and, isKnown, not, or, Value } from '../unknown';

/** The ARN by which a policy names a whole account. */
const ACCOUNT_ROOT = /^arn:[^:]+:iam::([^:]+):root$/;
const ACCOUNT_NUMBER = /^\d+$/;

/** The names in a statement's `Principal`, by their type. */
type PrincipalNames = Readonly<Record<string, readonly string[]>>;

/** What one policy says about a request. */
export interface Evaluation {
  readonly allows: Value<boolean>;
  /** It allows the principal's account, which leaves the decision to that account's IAM policies. */
  readonly delegates: Value<boolean>;
  readonly denies: Value<boolean>;
}

export function evaluatePolicy(policy: Policy, request: IamRequest): Evaluation {
  let allows: Value<boolean> = false;
  let delegates: Value<boolean> = false;
  let denies: Value<boolean> = false;
  const namesResource = anyPatternFits(like, request.resource);
  const namesPrincipal = principalTest(request.principal);

  for (const statement of policy) {
    if (!isKnown(statement)) {
      // A statement that we cannot read may allow the request. We do not suspect it of denying it.
      allows = or(allows, statement);
      delegates = or(delegates, statement);
      continue;
    }
    const coversResource = matches(statement.resources, namesResource);
    if (coversResource === false) continue;
    const isForPrincipal = matches(statement.principals, namesPrincipal);
    const isForAccount = namesAccount(statement, request.principal);
    if (isForPrincipal === false && isForAccount === false) continue;

    const applies = appliesTo(statement, request, coversResource);
    const coversPrincipal = and(applies, isForPrincipal);
    const coversAccount = and(applies, isForAccount);
    if (statement.effect === 'Deny') {
      denies = or(denies, coversPrincipal, coversAccount);
    } else {
      allows = or(allows, coversPrincipal);
      delegates = or(delegates, coversAccount);
    }
  }
  return { allows, delegates, denies };
}

/** Whether the statement's actions, resources and conditions cover the request, whoever makes it. */
function appliesTo(
  { actions, conditions }: Statement,
  { action, context }: IamRequest,
  coversResource: Value<boolean>,
): Value<boolean> {
  const coversAction = matches(actions, (patterns) => or(...patterns.map((each) => likeInAnyCase(each, action))));
  if (coversAction === false) return false;
  return and(coversAction, coversResource, ...conditions.map((condition) => conditionHolds(condition, context)));
}

/** A field that the statement leaves out matches everything. */
function matches<T>(matcher: Matcher<T> | undefined, test: (values: T) => Value<boolean>): Value<boolean> {
  if (!matcher) return true;
  return matcher.negated ? not(test(matcher.values)) : test(matcher.values);
}

/** Gives a test of whether the principal is among a statement's names. */
function principalTest(principal: Principal): (names: PrincipalNames) => Value<boolean> {
  if ('arn' in principal) {
    const namesArn = anyPatternFits(equals, principal.arn);
    return ({ AWS }) => AWS !== undefined && (AWS.includes('*') || namesArn(AWS));
  }
  const { service } = principal;
  return ({ AWS = [], Service = [] }) =>
    AWS.includes('*') || or(...Service.map((name) => name === service || equals(globalPrincipal(name), service)));
}

/** Whether the statement names the principal's whole account, by its number or by its root ARN. */
function namesAccount({ principals }: Statement, principal: Principal): Value<boolean> {
  if (!principals || principals.negated || !('account' in principal)) return false;
  const { AWS = [] } = principals.values;
  // The ARN of a role or a user cannot be the number of an account, whatever its unknown pieces turn out to be.
  const isNumber = ACCOUNT_NUMBER.test(principal.account);
  const accounts = AWS.filter((name) => !isNumber || !name.startsWith('arn:') || name.endsWith(':root'));
  return or(...accounts.map((name) => equals(name.replace(ACCOUNT_ROOT, '$1'), principal.account)));
}
