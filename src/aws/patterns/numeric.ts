import { InvalidPattern, PatternDialect, Test } from './syntax';

const COMPARISONS = new Map<unknown, (value: number, limit: number) => boolean>([
  ['=', (value, limit) => value === limit],
  ['<', (value, limit) => value < limit],
  ['<=', (value, limit) => value <= limit],
  ['>', (value, limit) => value > limit],
  ['>=', (value, limit) => value >= limit],
]);

interface Bound {
  readonly limit: number;
  admits(value: number): boolean;
}

/** One comparison, or a lower bound and then an upper one. */
export function numericTest(terms: unknown, dialect: PatternDialect): Test {
  if (!Array.isArray(terms)) throw new InvalidPattern('Value of numeric must be an array.');
  const [operator, limit, ...rest] = terms;
  if (typeof operator !== 'string') {
    throw new InvalidPattern(`Invalid member in numeric match: ${terms.length ? operator : ']'}`);
  }
  if (!COMPARISONS.has(operator)) throw new InvalidPattern(`Unrecognized numeric range operator: ${operator}`);
  const first = bound(operator, limit, dialect);
  if (rest.length > 0 && !operator.startsWith('>')) throw new InvalidPattern('Too many elements in numeric expression');
  const last = rest.length > 0 ? upperBound(first, rest, dialect) : first;
  return {
    passes: (value) => typeof value === 'number' && first.admits(value) && last.admits(value),
    examples: [first.limit, first.limit + 1, first.limit - 1, (first.limit + last.limit) / 2],
  };
}

function upperBound(lower: Bound, [operator, limit, ...rest]: readonly unknown[], dialect: PatternDialect): Bound {
  if (typeof operator !== 'string') throw new InvalidPattern(`Bad value in numeric range: ${operator}`);
  if (operator !== '<' && operator !== '<=') throw new InvalidPattern(`Bad numeric range operator: ${operator}`);
  const upper = bound(operator, limit, dialect);
  if (rest.length > 0) throw new InvalidPattern('Too many terms in numeric range expression');
  if (lower.limit >= upper.limit) throw new InvalidPattern('Bottom must be less than top');
  return upper;
}

function bound(operator: string, limit: unknown, dialect: PatternDialect): Bound {
  if (typeof limit !== 'number') {
    throw new InvalidPattern(`Value of ${operator === '=' ? 'equals' : operator} must be numeric`);
  }
  const compare = COMPARISONS.get(operator)!;
  const seenLimit = asCompared(limit, dialect);
  return { limit, admits: (value) => compare(asCompared(value, dialect), seenLimit) };
}

/** A number without the digits that the service does not compare. */
export function asCompared(value: number, { decimals }: PatternDialect): number {
  return decimals === undefined || Number.isInteger(value) ? value : Number(value.toFixed(decimals));
}
