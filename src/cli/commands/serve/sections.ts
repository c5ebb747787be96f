export type Row = readonly [label: string, text: string];

/** A titled part of the banner, with the labels in a column. Without rows it has no lines. */
export function section(title: string, rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 0);
  return ['', title, ...rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`)];
}
