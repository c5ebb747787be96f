import { DrillName } from './result';
import { Queue } from '../topology';
import { Objectives } from '../topology/objectives';

export interface DrillOptions extends Objectives {
  /** @default all */
  readonly drills?: readonly DrillName[];
  /** @default all of `drillableQueues` */
  readonly queues?: readonly Queue[];
  /** @default 1 */
  readonly seed?: number;
  /** Messages a second that arrive during an outage. @default one a minute */
  readonly rate?: number;
  /** Record each drill's `runs`, with their charts. @default false */
  readonly charts?: boolean;
  /** Called after each queue. */
  readonly onProgress?: (done: number, total: number, queue: Queue) => void;
}
