import { asCompared, numericTest } from './numeric';
import { affixTest, cidrTest, ignoreCaseTest, wildcardTest } from './strings';
import { PatternDialect, InvalidPattern, Leaf, Test } from './syntax';
import { isJsonObject, JsonObject } from '../../common/json';

const OPERATORS = new Map<string, (operand: unknown, dialect: PatternDialect) => Test>([
  ['prefix', (operand) => affixTest('prefix', operand)],
  ['suffix', (operand) => affixTest('suffix', operand)],
  ['equals-ignore-case', ignoreCaseTest],
  ['wildcard', wildcardTest],
  ['cidr', cidrTest],
  ['numeric', numericTest],
  ['exists', existsTest],
  ['anything-but', anythingButTest],
]);

const NOT_NEGATABLE = 'Value of anything-but must be an array or single string/number value.';

export function isOperator(name: string): boolean {
  return OPERATORS.has(name);
}

/** Reads one entry of a field's list: a value to equal, or an object with one operator. */
export function parseTest(entry: unknown, dialect: PatternDialect): Test {
  if (Array.isArray(entry)) throw new InvalidPattern('Match value must be String, number, true, false, or null');
  if (!isJsonObject(entry)) return equalsTest(entry as Leaf, dialect);
  const [name, operand] = onlyEntry(entry);
  const read = OPERATORS.get(name);
  if (!read) throw new InvalidPattern(`Unrecognized match type ${name}`);
  return read(operand, dialect);
}

function onlyEntry(expression: JsonObject): [string, unknown] {
  const entries = Object.entries(expression);
  if (entries.length === 0) throw new InvalidPattern('Match expression name not found');
  if (entries.length > 1) throw new InvalidPattern('Only one key allowed in match expression');
  return entries[0];
}

function equalsTest(expected: Leaf, dialect: PatternDialect): Test {
  if (typeof expected !== 'number') return { passes: (value) => value === expected, examples: [expected] };
  const seen = asCompared(expected, dialect);
  return { passes: (value) => typeof value === 'number' && asCompared(value, dialect) === seen, examples: [expected] };
}

function existsTest(expected: unknown): Test {
  if (typeof expected !== 'boolean') throw new InvalidPattern('exists match pattern must be either true or false.');
  return { passes: (value) => (value !== undefined) === expected, examples: [expected ? 'example' : undefined] };
}

function anythingButTest(operand: unknown, dialect: PatternDialect): Test {
  const excluded = isJsonObject(operand) ? excludedByOperator(operand, dialect) : excludedValues(operand, dialect);
  return {
    passes: (value) => value !== undefined && !excluded.some((test) => test.passes(value)),
    examples: ['other', 'anything-else', 0, 1],
    wildcards: excluded.reduce((most, { wildcards = 0 }) => Math.max(most, wildcards), 0),
    negated: true,
  };
}

function excludedValues(operand: unknown, dialect: PatternDialect): Test[] {
  if (Array.isArray(operand) && operand.length === 0) throw new InvalidPattern('Empty arrays are not allowed');
  return [operand].flat().map((value) => {
    if (typeof value === 'string' || typeof value === 'number') return equalsTest(value, dialect);
    throw new InvalidPattern(
      Array.isArray(operand) ? 'Inside anything but list, start|null|boolean is not supported.' : NOT_NEGATABLE,
    );
  });
}

function excludedByOperator(expression: JsonObject, dialect: PatternDialect): Test[] {
  const [name, operand] = onlyEntry(expression);
  if (!dialect.negatable.includes(name)) throw new InvalidPattern(`Unsupported anything-but pattern: ${name}`);
  if (isJsonObject(operand)) throw new InvalidPattern(NOT_NEGATABLE);
  const affix = name === 'prefix' || name === 'suffix';
  return [operand].flat().map((text) => {
    if (affix && text === '') throw new InvalidPattern('Null prefix/suffix not allowed');
    if (typeof text !== 'string' && name === 'equals-ignore-case') {
      throw new InvalidPattern(
        'Inside anything-but/equals-ignore-case list, number|start|null|boolean is not supported.',
      );
    }
    if (typeof text !== 'string' && affix && dialect.negatedAffixFault) {
      throw new InvalidPattern(dialect.negatedAffixFault);
    }
    return parseTest({ [name]: text }, dialect);
  });
}
