/** A permissions boundary grants nothing. It is the most that a role or user may be granted. */
import { Policy } from './policy';
import { evaluatePolicy } from './policy-evaluation';
import { IamRequest } from './policy-request';
import { and, isKnown, not, or, Value } from '../unknown';

/** Whether the boundary lets a request through that the other policies allow. */
export function isWithinBoundary(boundary: Policy, request: IamRequest, ofResource: Policy): Value<boolean> {
  const { allows, denies } = evaluatePolicy(boundary, request);
  return and(or(allows, evaluatePolicy(grantsPastBoundary(ofResource, request), request).allows), not(denies));
}

/** A resource's grant to a user, or to everyone, needs no allowance in the boundary. One to a role's ARN does. */
function grantsPastBoundary(ofResource: Policy, { principal }: IamRequest): Policy {
  if ('arn' in principal && principal.arn.includes(':user/')) return ofResource;
  return ofResource.filter((statement) => !isKnown(statement) || statement.principals?.values.AWS?.includes('*'));
}
