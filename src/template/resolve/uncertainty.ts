import { ANY_ACCOUNT, ANY_REGION, standIn, withoutMarks } from './stand-ins';
import { Cause } from '../../aws/cause';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import { hasPlaceholder, describePlaceholders } from '../../aws/unknown';
import { textOf, Unresolved } from '../values';

/** Why a value is not known before deployment. */
export function whyUncertain(value: unknown): Cause {
  if (value instanceof Unresolved) return value.cause;
  const text = textOf(value);
  if (hasPlaceholder(text)) {
    return { kind: 'deploy-time-value', expression: describePlaceholders(withoutUrlSecrets(withoutMarks(text))) };
  }
  if (text.includes(ANY_ACCOUNT)) return { kind: 'unnamed-account' };
  const followsRegion = [ANY_REGION, standIn('aws'), standIn('amazonaws.com')].some((marked) => text.includes(marked));
  return followsRegion ? { kind: 'unnamed-region' } : { kind: 'generated-name' };
}
