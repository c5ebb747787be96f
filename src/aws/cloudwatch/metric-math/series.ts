/** One value a period, oldest first; undefined where data is missing. */
export type Series = readonly (number | undefined)[];

export interface MathInput {
  /** The series of each metric by its id, all of one length. */
  readonly metrics: Readonly<Record<string, Series>>;
  /** In seconds. */
  readonly period: number;
  /** Called by each function whose result for one period depends on other periods. */
  readonly onReadAcrossPeriods?: () => void;
}

export interface SeriesList {
  readonly list: readonly Series[];
}

/** What an expression gives: a constant, a series or a list of series. */
export type MathValue = number | Series | SeriesList;

/** A compiled expression. */
export type MathTerm = (input: MathInput) => MathValue;

export function isSeriesList(value: MathValue): value is SeriesList {
  return typeof value === 'object' && 'list' in value;
}

/** A constant is repeated for every period, and a list stands for its first series. */
export function toSeries(value: MathValue, input: MathInput): Series {
  if (typeof value !== 'number' && !isSeriesList(value)) return value;
  const periods = Object.values(input.metrics)[0] ?? [];
  return periods.map((_, index) => pointAt(value, index));
}

export function pointAt(value: MathValue, index: number): number | undefined {
  if (typeof value === 'number') return value;
  return isSeriesList(value) ? value.list[0]?.[index] : value[index];
}

/** Changes a series, or each series of a list. */
export function mapSeries(value: MathValue, input: MathInput, change: (series: Series) => Series): MathValue {
  return isSeriesList(value) ? { list: value.list.map(change) } : change(toSeries(value, input));
}
