import { Matcher, Policy, Statement } from './policy';
import { conditionHolds } from './policy-conditions';
import { equals, likeAnyOf, likeInAnyCase } from './policy-matching';
import { IamRequest, Principal } from './policy-request';
import { globalPrincipal } from './service-principal';
import { and, isKnown, not, or, Value } from '../unknown';

/** The ARN by which a policy names a whole account. */
const ACCOUNT_ROOT = /^arn:[^:]+:iam::([^:]+):root$/;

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
  const namesResource = likeAnyOf(request.resource);

  for (const statement of policy) {
    if (!isKnown(statement)) {
      // A statement that we cannot read may allow the request. We do not suspect it of denying it.
      allows = or(allows, statement);
      delegates = or(delegates, statement);
      continue;
    }
    const coversResource = matches(statement.resources, namesResource);
    const applies = coversResource !== false && appliesTo(statement, request, coversResource);
    if (applies === false) continue;

    const coversPrincipal = and(applies, namesPrincipal(statement, request.principal));
    const coversAccount = and(applies, namesAccount(statement, request.principal));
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

function namesPrincipal({ principals }: Statement, principal: Principal): Value<boolean> {
  return matches(principals, (names) => isAmong(names, principal));
}

function isAmong({ AWS = [], Service = [] }: PrincipalNames, principal: Principal): Value<boolean> {
  if (AWS.includes('*')) return true;
  if ('arn' in principal) return or(...AWS.map((name) => equals(name, principal.arn)));
  const { service } = principal;
  return or(...Service.map((name) => name === service || equals(globalPrincipal(name), service)));
}

/** Whether the statement names the principal's whole account, by its number or by its root ARN. */
function namesAccount({ principals }: Statement, principal: Principal): Value<boolean> {
  if (!principals || principals.negated || !('account' in principal)) return false;
  const { AWS = [] } = principals.values;
  return or(...AWS.map((name) => equals(name.replace(ACCOUNT_ROOT, '$1'), principal.account)));
}
