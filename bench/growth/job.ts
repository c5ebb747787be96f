export interface Job {
  readonly name: string;
  /** The usual size, in `unit`s. */
  readonly size: number;
  readonly unit: string;
  /** Does the job in an empty folder, and gives the milliseconds that its timed part took. */
  measure(size: number, folder: string): Promise<number>;
}
