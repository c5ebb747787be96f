/** The pieces of TypeScript that advice is made of. A construct's variable is named after its id. */
import { DAY, HOUR, MINUTE } from '../../../common/duration';
import { lowerFirst } from '../../../common/text';
import { CdkAuthorship } from '../../authorship';

const UNITS = [
  ['days', DAY],
  ['hours', HOUR],
  ['minutes', MINUTE],
] as const;

/** Ids that cannot name a variable: words of the language, and the modules that advice uses. */
const TAKEN = new Set(
  (
    'function default delete import export new class public private package interface switch case in this ' +
    'sqs sns iam kms lambda events cloudwatch actions'
  ).split(' '),
);

/** For each type, the class that wraps an L1 as an L2, the method that does so, and the L1's ARN. */
const IMPORTS: Readonly<Record<string, readonly [string, string]>> = {
  'AWS::SQS::Queue': ['sqs.Queue.fromQueueArn', 'attrArn'],
  'AWS::SNS::Topic': ['sns.Topic.fromTopicArn', 'attrTopicArn'],
  'AWS::KMS::Key': ['kms.Key.fromKeyArn', 'attrArn'],
  'AWS::IAM::Role': ['iam.Role.fromRoleArn', 'attrArn'],
};

export function quoted(text: string): string {
  const escaped = text.replace(/['\\]/g, '\\$&').replaceAll('`', '\\x60');
  return `'${escaped}'`;
}

export function literal(value: string | number | boolean): string {
  return typeof value === 'string' ? quoted(value) : String(value);
}

/** In the largest unit that divides it. */
export function durationCode(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds > 0 && seconds % each === 0) ?? ['seconds', 1];
  return `Duration.${unit}(${seconds / size})`;
}

/** The member of one of CDK's enums for a word of CloudFormation: `notBreaching` is `NOT_BREACHING`. */
export function memberCode(enumeration: string, word: string): string {
  return `${enumeration}.${word.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase()}`;
}

export function variableFor(path: string): string {
  const id = pascalCase(path.split('/').at(-1)!).replace(/^[A-Z]+(?![a-z])/, (initials) => initials.toLowerCase());
  const name = lowerFirst(id);
  return TAKEN.has(name) || !/^[a-z]/.test(name) ? `the${pascalCase(name)}` : name;
}

/** An id for a new construct that serves this one. */
export function idFor(construct: CdkAuthorship, suffix: string): string {
  return quoted(pascalCase(pathOf(construct)) + suffix);
}

function pascalCase(text: string): string {
  const words = text.split(/[^A-Za-z0-9]+/).filter((word) => word !== '');
  return words.map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

/** An expression for the construct itself. */
export function constructCode(construct: CdkAuthorship): string {
  return construct.steps.length === 0 ? pathCode(construct) : `(${pathCode(construct)} as ${construct.className})`;
}

/** An expression for its L1, on which the escape hatches are. */
export function resourceCode(construct: CdkAuthorship): string {
  if (construct.level === 'L1') return constructCode(construct);
  return `(${pathCode(construct)}.node.defaultChild as CfnResource)`;
}

/** An expression that has the methods of an L2, such as `grantSendMessages`. */
export function l2Code(construct: CdkAuthorship): string {
  if (construct.level === 'L2' || !IMPORTS[construct.type]) return constructCode(construct);
  const [method, arn] = IMPORTS[construct.type];
  return `${method}(this, ${idFor(construct, 'Ref')}, ${constructCode(construct)}.${arn})`;
}

function pathCode({ holder, steps }: CdkAuthorship): string {
  return variableFor(holder) + steps.map((id) => `.node.findChild(${quoted(id)})`).join('');
}

function pathOf({ holder, steps }: CdkAuthorship): string {
  return [holder, ...steps].join('/');
}

/** Such as "the sqs.Queue Orders" or "the SqsEventSource of Worker". */
export function nameConstruct(construct: CdkAuthorship): string {
  const { className, holder, steps, library } = construct;
  const name = library
    ? `${pathOf(construct)}, which the ${library} ${holder} creates`
    : `the ${className} ${steps.length > 0 ? 'of ' : ''}${holder}`;
  // In advice, backticks mark code.
  return name.replaceAll('`', "'");
}

/** Whether the app itself gives the construct an L2's props. */
export function takesL2Props({ level, library }: CdkAuthorship): boolean {
  return level === 'L2' && library === undefined;
}
