/** A value of one of the application's own metrics. */
export interface Datum {
  readonly namespace: string;
  readonly name: string;
  readonly dimensions: Readonly<Record<string, string>>;
  readonly unit: string;
  readonly value: number;
  /** How often the value was seen. */
  readonly count: number;
}
