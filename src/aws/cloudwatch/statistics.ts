export type Statistic = (samples: readonly number[]) => number;

const sum: Statistic = (samples) => samples.reduce((total, sample) => total + sample, 0);

/** CloudWatch's statistics over one or more samples. */
export const STATISTICS = {
  Sum: sum,
  Average: (samples) => sum(samples) / samples.length,
  Maximum: (samples) => samples.reduce((most, sample) => Math.max(most, sample)),
  Minimum: (samples) => samples.reduce((least, sample) => Math.min(least, sample)),
  SampleCount: (samples) => samples.length,
} as const satisfies Record<string, Statistic>;

/** The statistics that are the least and the greatest of the samples. */
export const EXTREMES: readonly string[] = ['Minimum', 'Maximum'];

/** A statistic or a percentile such as `p99` by its name; undefined for one that is not modelled. */
export function statisticOf(name: string): Statistic | undefined {
  if (Object.hasOwn(STATISTICS, name)) return STATISTICS[name as keyof typeof STATISTICS];
  const percent = percentOf(name);
  if (percent === undefined) return undefined;
  return (samples) => {
    const ascending = [...samples].sort((a, b) => a - b);
    return percentile(ascending, percent);
  };
}

/**
 * A statistic of samples that are already sorted, summed and counted, which takes no pass over them. Only a percentile
 * needs all of them listed. For the others, it is enough that the least and the greatest are.
 */
export type SortedStatistic = (ascending: readonly number[], total: number, count: number) => number;

const SORTED_STATISTICS: Readonly<Record<keyof typeof STATISTICS, SortedStatistic>> = {
  Sum: (_, total) => total,
  Average: (_, total, count) => total / count,
  Maximum: (ascending) => ascending[ascending.length - 1],
  Minimum: (ascending) => ascending[0],
  SampleCount: (_, __, count) => count,
};

/** The name must be one that `statisticOf` knows. */
export function sortedStatisticOf(name: string): SortedStatistic {
  const percent = percentOf(name);
  if (percent === undefined) return SORTED_STATISTICS[name as keyof typeof STATISTICS];
  return (ascending) => percentile(ascending, percent);
}

export function isPercentile(name: string): boolean {
  return percentOf(name) !== undefined;
}

function percentOf(name: string): number | undefined {
  const digits = /^p(\d+(?:\.\d+)?)$/.exec(name)?.[1];
  return digits === undefined || Number(digits) > 100 ? undefined : Number(digits);
}

/** By the nearest rank. */
function percentile(ascending: readonly number[], percent: number): number {
  const rank = Math.max(1, Math.ceil((ascending.length * percent) / 100));
  return ascending[rank - 1];
}
