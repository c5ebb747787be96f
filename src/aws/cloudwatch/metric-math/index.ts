import { fillByRepeating, MATH_FUNCTIONS } from './functions';
import { combineTerms, negativeOf, OPERATORS_BY_PRECEDENCE } from './operators';
import { isSeriesList, MathInput, MathTerm, MathValue, Series, toSeries } from './series';
import { isKnown, Value } from '../../unknown';
import { Tokens } from '../tokens';

export type { MathInput, Series };

interface Expression {
  readonly id: string;
  readonly expression: string;
}

const TOKEN = /\d*\.?\d+(?:e[+-]?\d+)?|\w+|"[^"]*"|'[^']*'|[<>=!]=|&&|\|\||\S/g;
const MAX_EXPRESSIONS = 20;
const LOOSEST = 0;
const TIGHTEST = OPERATORS_BY_PRECEDENCE.length - 1;

/**
 * Compiles the metric or expression with this id into a function of the metrics' data.
 * Unknown when it uses what we do not model, such as `SEARCH` or an anomaly band.
 */
export function compileMetricMath(
  watched: string,
  metricIds: readonly string[],
  expressions: readonly Expression[],
): Value<(input: MathInput) => Series> {
  const term = Tokens.parse(watched, TOKEN, (tokens) => {
    if (expressions.length > MAX_EXPRESSIONS) tokens.fail({ kind: 'too-many-expressions', limit: MAX_EXPRESSIONS });
    return new Compiler(metricIds, expressions).termOf(tokens.next(), tokens);
  });
  if (!isKnown(term)) return term;
  return (input) => toSeries(term(input), input);
}

/** Whether compiled math works out each period from that period alone, so that its results never change later. */
export function isPointwise(math: (input: MathInput) => Series, metricIds: readonly string[]): boolean {
  let readsAcrossPeriods = false;
  // Every function of an expression is applied on every call, whatever the data, so one call shows them all.
  math({
    metrics: Object.fromEntries(metricIds.map((id) => [id, [0]])),
    period: 60,
    onReadAcrossPeriods: () => (readsAcrossPeriods = true),
  });
  return !readsAcrossPeriods;
}

/** A recursive-descent parser that turns each expression into a function. */
class Compiler {
  private readonly terms = new Map<string, MathTerm | 'compiling'>();

  constructor(
    private readonly metricIds: readonly string[],
    private readonly expressions: readonly Expression[],
  ) {
    for (const id of metricIds) this.terms.set(id, (input) => input.metrics[id]);
  }

  /** The metric or expression with this id. `referrer` is the text that names it, where a failure is reported. */
  public termOf(id: string, referrer: Tokens): MathTerm {
    const compiled = this.terms.get(id);
    if (compiled === 'compiling') return referrer.fail({ kind: 'circular-id', id });
    if (compiled) return compiled;

    const text = this.expressions.find((candidate) => candidate.id === id)?.expression;
    if (text === undefined) return referrer.fail({ kind: 'undefined-id', id });
    this.terms.set(id, 'compiling');
    const parsed = Tokens.parse(text, TOKEN, (tokens) => this.expression(tokens));
    if (!isKnown(parsed)) return referrer.fail(parsed.cause);

    const term = oncePerInput(parsed);
    this.terms.set(id, term);
    return term;
  }

  /** Reads operands that are joined by operators of this precedence or a tighter one. */
  private expression(tokens: Tokens, precedence = LOOSEST): MathTerm {
    if (precedence > TIGHTEST) return tokens.nested(() => this.operand(tokens));
    const operators = OPERATORS_BY_PRECEDENCE[precedence];
    let term = this.expression(tokens, precedence + 1);
    while (operators.has(tokens.peek() ?? '')) {
      const operation = operators.get(tokens.next())!;
      term = combineTerms(operation, term, this.expression(tokens, precedence + 1));
    }
    return term;
  }

  private operand(tokens: Tokens): MathTerm {
    const token = tokens.next();
    if (token === '-') return negativeOf(this.expression(tokens, TIGHTEST));
    if (token === '(') {
      const inner = this.expression(tokens);
      tokens.expect(')');
      return inner;
    }
    if (token === '[') return listTerm(tokens.listUntil(']', () => this.expression(tokens)));
    if (!Number.isNaN(Number(token))) return () => Number(token);
    if (!tokens.accept('(')) return this.termOf(token, tokens);
    return token === 'METRICS' ? this.metricsCall(tokens) : this.call(token, tokens);
  }

  /** `METRICS()` lists every metric, and `METRICS("text")` those whose id contains the text. */
  private metricsCall(tokens: Tokens): MathTerm {
    const [text = ''] = tokens.listUntil(')', () => tokens.next().slice(1, -1));
    const ids = this.metricIds.filter((id) => id.includes(text));
    return listTerm(ids.map((id) => this.termOf(id, tokens)));
  }

  private call(name: string, tokens: Tokens): MathTerm {
    if (!Object.hasOwn(MATH_FUNCTIONS, name)) tokens.fail({ kind: 'unmodelled-function', name });
    const { arity, apply } = MATH_FUNCTIONS[name];
    const readArgument = (): MathTerm | 'repeat' =>
      name === 'FILL' && tokens.accept('REPEAT') ? 'repeat' : this.expression(tokens);
    const args = tokens.listUntil(')', readArgument);

    const [first, second] = args;
    if (!arity.includes(args.length) || first === 'repeat') return tokens.fail({ kind: 'wrong-arguments', name });
    if (second === 'repeat') return (input) => fillByRepeating(first(input), input);
    return (input) => {
      const values = (args as MathTerm[]).map((arg) => arg(input));
      return apply(values, input);
    };
  }
}

/** Remembers the latest result, since expressions may use each other many times over. */
function oncePerInput(term: MathTerm): MathTerm {
  let last: { input: MathInput; result: MathValue } | undefined;
  return (input) => {
    if (last?.input !== input) last = { input, result: term(input) };
    return last.result;
  };
}

/** A list of series. An item that is itself a list is spread into it. */
function listTerm(items: readonly MathTerm[]): MathTerm {
  return (input) => {
    const list: Series[] = [];
    for (const item of items) {
      const value = item(input);
      if (isSeriesList(value)) list.push(...value.list);
      else list.push(toSeries(value, input));
    }
    return { list };
  };
}
