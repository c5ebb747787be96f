/** A function's code, laid out as a runtime needs it. */
export interface PreparedCode {
  /** What `/var/task` is on Lambda. */
  readonly folder: string;
  /** What `/opt` is on Lambda. Undefined without layers. */
  readonly layersFolder?: string;
  /** Relative to `folder`. */
  readonly handler: string;
}
