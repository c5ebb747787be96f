import { describePlaceholders, Unknown } from '../aws/unknown';

/** Says that an ARN leads to something that is not in these templates. */
export function outside(arn: string, type: 'resource' | 'key' | 'role' = 'resource'): Unknown {
  if (type === 'role' && arn === '') return new Unknown({ kind: 'no-role' });
  return new Unknown({ kind: 'outside', target: { type, name: describePlaceholders(arn) } });
}
