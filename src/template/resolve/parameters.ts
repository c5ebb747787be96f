import { StackEnvironment } from './environment';
import { IntrinsicScope } from './intrinsics/scope';
import { withDynamicReferences } from './intrinsics/strings';
import { ANY_REGION, standIn } from './stand-ins';
import { DeployArgument } from '../files/stack-input';
import { Fields, isScalar, jsonOf, textOf, Unresolved } from '../values';

/** Templates split a stack's ID at its dashes, so each group of digits is a stand-in of its own. */
const STACK_UUID = '00000000-0000-0000-0000-000000000000'.split('-').map(standIn).join('-');
const LIST_TYPE = /List<|CommaDelimitedList/;
const PLAIN_TYPES = ['String', 'Number', 'CommaDelimitedList'];
/** CloudFormation takes any text after one of these, even `List<number>`. */
const TYPE_STEMS = ['List<', 'AWS::SSM::Parameter::Value<'];
/** The names of parameters that refer to a resource, and the defaults that only ask for such a reference. */
const REFERENCE_PARAMETER = /(arn|key|keyid|topic|queue|url)s?$/i;
const SAMPLE_REFERENCE =
  /^(none|n\/?a|null|unset|undefined|todo|tbd|x{3,}|dummy|placeholder|<.*>|your[-_ ].*|.*[-_ ]arn)$/i;
const PLEA_FOR_VALUE = /^(change|replace|override)[-_ ]?(me|this)/i;

export function pseudoParameters({ partition, region, account }: StackEnvironment, stackName: string): Fields {
  const suffix = partition === 'aws-cn' ? 'amazonaws.com.cn' : 'amazonaws.com';
  return {
    'AWS::AccountId': account,
    'AWS::Region': region,
    'AWS::Partition': partition,
    'AWS::URLSuffix': region === ANY_REGION ? standIn(suffix) : suffix,
    'AWS::StackName': stackName,
    'AWS::StackId': `arn:${partition}:cloudformation:${region}:${account}:stack/${stackName}/${STACK_UUID}`,
    'AWS::NotificationARNs': new Unresolved({ kind: 'notification-topics' }, 'NotificationARNs'),
    'AWS::NoValue': undefined,
  };
}

/** Whether the default, such as `CHANGE_ME`, only holds the place of a value. One that a condition tests is real. */
export function hasSampleDefault(name: string, { Default, AllowedValues }: Fields, conditions: Fields): boolean {
  if (typeof Default !== 'string' || AllowedValues !== undefined) return false;
  const isSample = PLEA_FOR_VALUE.test(Default) || (REFERENCE_PARAMETER.test(name) && SAMPLE_REFERENCE.test(Default));
  return isSample && !jsonOf(conditions).includes(jsonOf(Default));
}

/** The right spelling of a type that is written in the wrong case, which CloudFormation refuses. */
export function correctedType({ Type }: Fields): string | undefined {
  const type = textOf(Type);
  const lowered = type.toLowerCase();
  const start =
    PLAIN_TYPES.find((each) => lowered === each.toLowerCase()) ??
    TYPE_STEMS.find((each) => lowered.startsWith(each.toLowerCase()));
  return start && !type.startsWith(start) ? start + type.slice(start.length) : undefined;
}

/** The value that the deployment gives a parameter, or else its default. */
export function parameterValue(name: string, declaration: Fields, given: unknown, scope: IntrinsicScope): unknown {
  const type = textOf(declaration.Type);
  // The default of an SSM parameter only says where its value is kept, and so does a deployment's argument.
  if ((given === undefined || given instanceof DeployArgument) && type.startsWith('AWS::SSM::Parameter::Value')) {
    const path = given?.text ?? textOf(declaration.Default);
    scope.fetchedValues.set(name, { label: name, target: `ssm:${path}` });
    return new Unresolved({ kind: 'ssm-parameter', name }, name);
  }
  if (given instanceof DeployArgument) {
    if (given.text === undefined) return new Unresolved({ kind: 'previous-value', name }, name);
    return parameterValue(name, declaration, given.text, scope);
  }
  const value = given ?? declaration.Default;
  if (value === undefined || value === null) return new Unresolved({ kind: 'parameter', name }, name);
  if (!isScalar(value)) return value;
  const text = withDynamicReferences(String(value), scope);
  const isList = typeof text === 'string' && LIST_TYPE.test(type);
  return isList ? text.split(',').map((item) => item.trim()) : text;
}
