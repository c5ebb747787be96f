export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** The wall time of one call, in milliseconds. */
export function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** As `time`, for work that has to be awaited. */
export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

type Measurement = () => number | Promise<number>;

/** Takes the measurements in turn, round after round, so that noise hits all alike. Gives each one's median. */
export async function sideBySide<K extends string>(
  rounds: number,
  measurements: Record<K, Measurement>,
): Promise<Record<K, number>> {
  const samples = (Object.keys(measurements) as K[]).map((name) => ({ name, values: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, values } of samples) values.push(await measurements[name]());
  }
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values)])) as Record<K, number>;
}

/** Prints a Markdown table, with numbers to three significant digits. */
export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const cell = (value: string | number): string =>
    typeof value === 'number' ? value.toLocaleString('en-US', { maximumSignificantDigits: 3 }) : value;
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.map(cell).join(' | ')} |`);
  console.log();
}
