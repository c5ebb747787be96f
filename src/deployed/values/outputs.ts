import { StackValues } from './stack-values';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { StackInput } from '../../template';
import { CrossStackReferences } from '../../template/resolve/cross-stack';
import { openStacks } from '../../template/resolve/open-stacks';
import { Stack } from '../../template/resolve/stack';
import { isCertain } from '../../template/resolve/stand-ins';
import { jsonOf, textOf } from '../../template/values';
import { DeployedStack } from '../stacks/deployed-stack';
import { lastNameIn, physicalNameOf } from '../stacks/physical-names';
import { usesSecrets } from '../stacks/secrets';

/** The types whose settings the rules need, when another stack uses such a resource. */
const WORTH_READING = [
  'AWS::SQS::Queue',
  'AWS::SNS::Topic',
  'AWS::KMS::Key',
  'AWS::IAM::Role',
  'AWS::Lambda::Function',
];
const TAKES_OUTSIDE_VALUES = /"Fn::(ImportValue|GetStackOutput)"/;

/**
 * The value of an output, unless it could hold a secret, which CloudFormation does not mask there. It is safe if the
 * template gives the same value without the secrets, or if the stack has none.
 *
 * @param root The top-level stack of `stack`, as it is deployed.
 */
export function safeOutput(stack: DeployedStack, root: StackInput, name: string, subject: string): Value<string> {
  const value = stack.output(name);
  if (value === undefined) return new Unknown({ kind: 'not-in-account', subject });
  const documents = stack.root.family.map(({ document }) => document);
  const hasSecrets = documents.some(usesSecrets);
  const mayImportSecret = documents.some(({ body }) => TAKES_OUTSIDE_VALUES.test(jsonOf(body)));
  if (!hasSecrets && !mayImportSecret) return value;

  const opened = openStacks([root], new CrossStackReferences(), {}).find((each) => deployedStackOf(each) === stack);
  const withoutSecrets = textOf(opened?.output(name));
  const isSafe = withoutSecrets === value || (!hasSecrets && isCertain(withoutSecrets));
  return isSafe ? value : new Unknown({ kind: 'may-be-secret', subject });
}

/** Whether the value is the ARN, URL or name of a queue or topic in the stack, or of what guards or polls one. */
export function namesResourceOf({ root }: DeployedStack, value: string): boolean {
  const resources = root.family.flatMap((stack) => (isKnown(stack.resources) ? [...stack.resources.values()] : []));
  return resources.some((each) => WORTH_READING.includes(each.type) && physicalNameOf(each) === lastNameIn(value));
}

export function deployedStackOf({ input: { accountValues } }: Stack): DeployedStack | undefined {
  return accountValues instanceof StackValues ? accountValues.deployed : undefined;
}
