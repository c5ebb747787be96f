import { isSeriesList, mapSeries, MathInput, MathValue, pointAt, Series, toSeries } from './series';
import { STATISTICS } from '../statistics';

interface MathFunction {
  /** The numbers of arguments that it accepts. */
  readonly arity: readonly number[];
  readonly apply: (args: MathValue[], input: MathInput) => MathValue;
}

/** The functions that we model, except `METRICS`, which the compiler expands. */
export const MATH_FUNCTIONS: Readonly<Record<string, MathFunction>> = {
  ABS: pointwise(Math.abs),
  CEIL: pointwise(Math.ceil),
  FLOOR: pointwise(Math.floor),
  SUM: aggregate(STATISTICS.Sum),
  AVG: aggregate(STATISTICS.Average),
  MAX: aggregate(STATISTICS.Maximum),
  MIN: aggregate(STATISTICS.Minimum),
  DIFF: { arity: [1], apply: ([arg], input) => differences(acrossPeriods(arg, input), () => 1) },
  RATE: { arity: [1], apply: ([arg], input) => differences(acrossPeriods(arg, input), (gap) => gap * input.period) },
  PERIOD: { arity: [1], apply: (_, input) => input.period },
  TIME_SERIES: { arity: [1], apply: ([arg], input) => toSeries(arg, input) },
  FILL: { arity: [2], apply: fill },
  IF: { arity: [2, 3], apply: choose },
};

/** `FILL(series, REPEAT)`: each missing point takes the last value before it. */
export function fillByRepeating(arg: MathValue, input: MathInput): MathValue {
  return mapSeries(arg, input, (series) => {
    let last: number | undefined;
    return acrossPeriods(series, input).map((value) => {
      last = value ?? last;
      return last;
    });
  });
}

/** The argument of a function that reads more than one period at a time. */
function acrossPeriods(arg: MathValue, input: MathInput): Series {
  input.onReadAcrossPeriods?.();
  return toSeries(arg, input);
}

function fill([arg, filler]: MathValue[], input: MathInput): MathValue {
  return mapSeries(arg, input, (series) => series.map((value, index) => value ?? pointAt(filler, index)));
}

function choose([condition, whenTrue, whenFalse]: MathValue[], input: MathInput): Series {
  return toSeries(condition, input).map((holds, index) => {
    if (holds === undefined) return undefined;
    // A missing point counts as 0 in the first branch, and stays missing in the second, which is optional.
    if (holds) return pointAt(whenTrue, index) ?? 0;
    return whenFalse === undefined ? undefined : pointAt(whenFalse, index);
  });
}

function pointwise(change: (value: number) => number): MathFunction {
  const changeEach = (series: Series): Series => series.map((value) => (value === undefined ? value : change(value)));
  return { arity: [1], apply: ([arg], input) => mapSeries(arg, input, changeEach) };
}

/** Of a list of series, an aggregate is a series. Of one series, it is a constant. */
function aggregate(reduce: (values: number[]) => number): MathFunction {
  const reducePresent = (values: Series): number | undefined => {
    const present = values.filter((value) => value !== undefined);
    return present.length > 0 ? reduce(present) : undefined;
  };
  const apply: MathFunction['apply'] = ([arg], input) => {
    if (!isSeriesList(arg)) return reducePresent(acrossPeriods(arg, input)) ?? arg;
    const periods = toSeries(0, input);
    return periods.map((_, index) => reducePresent(arg.list.map((series) => series[index])));
  };
  return { arity: [1], apply };
}

/** Each value less the one before it, passing over missing points. */
function differences(series: Series, divisor: (periodsApart: number) => number): Series {
  const points: (number | undefined)[] = [];
  let previous = -1;
  for (let index = 0; index < series.length; index++) {
    const value = series[index];
    const hasPair = value !== undefined && previous >= 0;
    points.push(hasPair ? (value - series[previous]!) / divisor(index - previous) : undefined);
    if (value !== undefined) previous = index;
  }
  return points;
}
