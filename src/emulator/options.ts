import { Clock } from './clock';
import { Ids } from './ids';
import { Assumptions } from '../aws/assumptions';
import type { AccessCache } from '../aws/iam/access-cache';
import { Faults } from '../aws/sqs/faults';
import { METRIC_WAKE_DELAY } from '../aws/sqs/metric-names';

export const NO_FAULTS: Faults = { duplicates: 0, reordering: 0, emptyShortPolls: 0, lostDeletes: 0 };
export const CHAOS: Faults = { duplicates: 0.05, reordering: 0.3, emptyShortPolls: 0.2, lostDeletes: 0.02 };

export const DEFAULT_ASSUMPTIONS: Assumptions = {
  metricWakeDelay: METRIC_WAKE_DELAY,
  emptyQueueReportsAge: true,
  windowExtendsVisibility: false,
  throttlingSlowsPolling: false,
};

export interface EmulatorOptions {
  /** @default 1 */
  readonly seed?: number;
  /** The Unix time of the start, in milliseconds. @default 2030-01-01T00:00:00Z */
  readonly epoch?: number;
  /** @default none */
  readonly faults?: Partial<Faults>;
  readonly assumptions?: Partial<Assumptions>;
  /** Goes on from where this one is: at its time, and with ids that follow its ids. `seed` is then only for faults. */
  readonly continues?: { readonly clock: Clock; readonly ids: Ids; readonly secrets: Set<string> };
  /** Lets emulators of the same parts share their decisions on access. @default a cache of its own */
  readonly accessCache?: AccessCache;
}
