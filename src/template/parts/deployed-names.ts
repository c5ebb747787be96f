/**
 * The name that a resource has here is not always the one that it gets on AWS: CloudFormation ends a generated name
 * with a random suffix, and a template that is read on its own does not say what its stack is called. A policy may be
 * written for the deployed name, as `Stack-Events-*` is. Such a policy is given the name used here as well.
 */
import { Catalog, Entry } from './catalog';
import { parseArn } from '../../aws/arn';
import { Statement } from '../../aws/iam/policy';
import { hasPlaceholder, isKnown, placeholder, placeholdersAsWildcards } from '../../aws/unknown';
import { fitsWildcard, wildcardsOverlap } from '../../common/wildcard';
import { AnyPart, Index } from '../../topology';
import { withoutMarks } from '../resolve/stand-ins';
import { textOf } from '../values';

/** The services whose resources send, receive or are sent to, and are named after their stack and logical ID. */
const SERVICES = ['sqs', 'sns', 's3', 'lambda', 'events', 'scheduler', 'pipes', 'cloudwatch', 'iam'];
/** As long as the random suffix. No name has this character, so only a wildcard matches it. */
const RANDOM_SUFFIX = '~'.repeat(12);

export function withDeployedNames(parts: readonly AnyPart[], catalog: Catalog): AnyPart[] {
  const names = new DeployedNames(catalog);
  return parts.map((part) => {
    if (part.kind !== 'policy' && part.kind !== 'role' && part.kind !== 'key') return part;
    const account = parseArn((part.kind === 'policy' ? part.targetArns[0] : part.arn) ?? '')?.account ?? '';
    const widen = (values: readonly string[]): string[] =>
      values.flatMap((value) => [value, ...names.alsoMeantBy(value, account)]);
    return { ...part, policy: part.policy.map((each) => (isKnown(each) ? withArns(each, widen) : each)) };
  });
}

function withArns(statement: Statement, widen: (values: readonly string[]) => string[]): Statement {
  const { resources, conditions } = statement;
  return {
    ...statement,
    resources: resources && { ...resources, values: widen(resources.values) },
    conditions: conditions.map((condition) =>
      /Arn|Like/.test(condition.operator) ? { ...condition, values: widen(condition.values) } : condition,
    ),
  };
}

class DeployedNames {
  private readonly renamed: Index<Entry>;
  private readonly answers = new Map<string, string[]>();

  constructor(private readonly catalog: Catalog) {
    const isReal = ({ stack, declaration, type, name }: Entry): boolean =>
      stack.input.accountValues?.generatedName(declaration.logicalId, type) === name;
    const renamed = catalog.entries.filter((entry) => (entry.named ? entry.namePattern !== undefined : !isReal(entry)));
    this.renamed = new Index(renamed, ({ arn, environment }) => [`${environment.account} ${arn.split(':')[2]}`]);
  }

  /** The ARNs, as they are here, of the resources that a value in a policy matches once they are deployed. */
  public alsoMeantBy(value: string, account: string): string[] {
    const arn = this.catalog.find(value) ? undefined : parseArn(value);
    if (!arn || arn.resource === '*' || !SERVICES.includes(arn.service)) return [];
    const key = `${account} ${value}`;
    if (!this.answers.has(key)) {
      const start = value.slice(0, value.length - arn.resource.length);
      const candidates = this.renamed.get(`${account} ${arn.service}`);
      const resources = candidates.flatMap((entry) => resourceMeantBy(arn.resource, entry) ?? []);
      this.answers.set(
        key,
        resources.map((resource) => start + resource),
      );
    }
    return this.answers.get(key)!;
  }
}

/** The last field of the entry's ARN. It holds a placeholder where the match depends on what the stack is called. */
function resourceMeantBy(pattern: string, entry: Entry): string | undefined {
  const here = parseArn(entry.arn)?.resource ?? '';
  if (!here.endsWith(entry.name) || fitsWildcard(pattern, here)) return undefined;
  const path = here.slice(0, here.length - entry.name.length);
  const stackName = withoutMarks(textOf(entry.stack.ref('AWS::StackName')));
  if (!entry.named && fitsWildcard(pattern, path + generatedName(entry, stackName))) return here;

  const isNameOpen = entry.stack.input.deployedAs === undefined;
  const saysNothingOfStack =
    usesStackName(pattern.slice(path.length), stackName, entry) || pattern.startsWith(`${path}*`);
  if (saysNothingOfStack || !(isNameOpen || hasPlaceholder(pattern))) return undefined;
  const deployed = entry.namePattern ?? generatedName(entry, isNameOpen ? '*' : stackName);
  const widened = placeholdersAsWildcards(pattern);
  if (!wildcardsOverlap(widened, path + deployed)) return undefined;
  const open = entry.namePattern ?? `*${entry.name.slice(Math.min(stackName.length, entry.name.length - 1))}`;
  return path + open.replaceAll('*', placeholder('StackName'));
}

/** A generated name begins with the name of its stack, and a given one may have it anywhere. */
function usesStackName(pattern: string, stackName: string, { named }: Entry): boolean {
  return named
    ? `-${pattern}-`.replace(/[^A-Za-z0-9]/g, '-').includes(`-${stackName}-`)
    : pattern.startsWith(stackName);
}

function generatedName({ type, name, declaration }: Entry, stackName: string): string {
  const generated = `${stackName}-${declaration.logicalId}-${RANDOM_SUFFIX}${name.endsWith('.fifo') ? '.fifo' : ''}`;
  return type === 'AWS::S3::Bucket' ? generated.toLowerCase() : generated;
}
