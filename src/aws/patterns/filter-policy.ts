import { exampleOf } from './example';
import { matches } from './match';
import { parsePattern } from './parse';
import { Mismatch, mismatchOf, Shape } from './shape';
import { Clause, InvalidPattern, Pattern, PatternDialect, Test } from './syntax';
import { limitWildcards } from './wildcard-limits';
import { isJsonObject, JsonObject, parseJson } from '../../common/json';
import { sumOf } from '../../common/sum';
import { InvalidSnsParameter } from '../errors';
import { MessageAttribute, MessageAttributes } from '../message';

export type FilterScope = 'MessageAttributes' | 'MessageBody';

export interface ExampleMessage {
  readonly body: string;
  readonly attributes?: MessageAttributes;
}

const SNS: PatternDialect = { negatable: ['prefix', 'suffix', 'wildcard'], decimals: 5 };
const MAX_KEYS = 5;
const MAX_COMBINATIONS = 150;

/**
 * Compiles the filter policy of an SNS subscription from parsed JSON, and throws AWS's error when it is invalid.
 * An empty policy lets everything through.
 */
export function compileFilterPolicy(
  policy: unknown,
  scope: FilterScope,
): (body: string, attributes?: MessageAttributes) => boolean {
  const pattern = parseFilterPolicy(policy, scope);
  if (pattern.length === 0) return () => true;
  return (body, attributes) => {
    const subject = scope === 'MessageBody' ? parseJson(body) : valuesOf(attributes);
    return isJsonObject(subject) && matches(pattern, subject);
  };
}

/** A message that the policy lets through; its body is a JSON object. Undefined when none can be built. */
export function exampleMessage(policy: unknown, scope: FilterScope): ExampleMessage | undefined {
  const example = exampleOf(parseFilterPolicy(policy, scope), (value) => scope === 'MessageBody' || value !== '');
  if (!example) return undefined;
  if (scope === 'MessageBody') return { body: JSON.stringify(example) };
  const needed = attributesOf(example);
  // No policy matches a message without any attribute.
  const attributes = needed.length > 0 ? needed : attributesOf({ unrelated: 'example' });
  return { body: '{}', attributes: Object.fromEntries(attributes) };
}

/** Why a policy on the message body lets no body of this shape through. Undefined when it may let one through. */
export function filterPolicyMismatch(policy: unknown, body: Shape): Mismatch | undefined {
  return mismatchOf(parseFilterPolicy(policy, 'MessageBody'), body);
}

function parseFilterPolicy(policy: unknown, scope: FilterScope): Pattern {
  if (isJsonObject(policy) && Object.keys(policy).length === 0) return [];
  try {
    const pattern = parsePattern(policy, SNS);
    const fields = fieldsOf(pattern);
    if (scope === 'MessageAttributes' && fields.some(({ depth }) => depth > 1)) {
      throw new InvalidSnsParameter('Filter policy scope MessageAttributes does not support nested filter policy');
    }
    if (new Set(fields.map(({ path }) => path)).size > MAX_KEYS) {
      throw new InvalidPattern(`Filter policy can not have more than ${MAX_KEYS} keys`);
    }
    if (combinations(pattern) > MAX_COMBINATIONS) throw new InvalidPattern('Filter policy is too complex');
    limitWildcards(fields.map(({ tests }) => tests));
    return pattern;
  } catch (error) {
    throw error instanceof InvalidPattern ? new InvalidSnsParameter(`FilterPolicy: ${error.message}`) : error;
  }
}

function fieldsOf(pattern: Pattern, parent = ''): { path: string; depth: number; tests: readonly Test[] }[] {
  return pattern.flatMap((clause) => {
    if ('anyOf' in clause) return clause.anyOf.flatMap((branch) => fieldsOf(branch, parent));
    const path = `${parent}.${clause.name}`;
    return 'nested' in clause ? fieldsOf(clause.nested, path) : [{ path, depth: clause.depth, tests: clause.tests }];
  });
}

/** The number of combinations by which SNS measures a policy's complexity. */
function combinations(pattern: Pattern): number {
  return pattern.reduce((product, clause) => product * combinationsOfClause(clause), 1);
}

function combinationsOfClause(clause: Clause): number {
  if ('anyOf' in clause) return sumOf(clause.anyOf, combinations);
  if ('nested' in clause) return combinations(clause.nested);
  return clause.tests.length * clause.depth;
}

/** Undefined for a message without attributes, which nothing matches, not even `exists: false`. */
function valuesOf(attributes: MessageAttributes = {}): JsonObject | undefined {
  const entries = Object.entries(attributes);
  if (entries.length === 0) return undefined;
  return Object.fromEntries(entries.map(([name, attribute]) => [name, valueOf(attribute)]));
}

function valueOf({ DataType, StringValue }: MessageAttribute): unknown {
  if (StringValue === undefined) return undefined;
  if (DataType.endsWith('.Array')) return parseJson(StringValue);
  return DataType.startsWith('Number') ? Number(StringValue) : StringValue;
}

function attributesOf(values: JsonObject, prefix = ''): [string, MessageAttribute][] {
  return Object.entries(values).flatMap(([key, value]): [string, MessageAttribute][] => {
    const name = prefix + key;
    if (isJsonObject(value)) return attributesOf(value, `${name}.`);
    if (typeof value === 'string') return [[name, { DataType: 'String', StringValue: value }]];
    if (typeof value === 'number') return [[name, { DataType: 'Number', StringValue: String(value) }]];
    return [[name, { DataType: 'String.Array', StringValue: JSON.stringify([value]) }]];
  });
}
