/** CloudFormation's functions, in their long form. */
import { Fields, fieldsOf, functionName, listOf, textOf } from '../../template/values';

export function queueNameOf(logicalId: string): Fields {
  return { 'Fn::GetAtt': [logicalId, 'QueueName'] };
}

/** The value where all the conditions hold, and no value elsewhere. */
export function onlyIf(conditions: readonly string[], value: unknown): unknown {
  return conditions.reduce((inner, name) => ({ 'Fn::If': [name, inner, { Ref: 'AWS::NoValue' }] }), value);
}

/** The resource that a `Ref` or `Fn::GetAtt` names. */
export function logicalIdIn(expression: unknown): string | undefined {
  const name = functionName(expression);
  if (name !== 'Ref' && name !== 'Fn::GetAtt') return undefined;
  return textOf(listOf(fieldsOf(expression)[name])[0]).split('.')[0];
}
