import { takesL2Props } from './code';
import { CdkAuthorship, SAFE_QUEUE_CLASSES } from '../../authorship';

/** Where an app gives the props of the `SafeQueue` that a construct is, or lies in. */
export interface SafeQueuePlace {
  /** The construct that the app creates. */
  readonly owner: CdkAuthorship;
  /** The path from the queue down to the construct, such as `DeadLetterQueue`. Empty for the queue itself. */
  readonly below: string;
  /** The path of one of the queue's props among the owner's. */
  pathOf(prop: string): string;
}

/** Undefined unless this package's constructs make it. A `PriorityQueue` takes the props of each of its two queues. */
export function safeQueuePlaceOf(construct: CdkAuthorship): SafeQueuePlace | undefined {
  const { className, library = '', steps } = construct;
  if (takesL2Props(construct) && SAFE_QUEUE_CLASSES.includes(className)) {
    return { owner: construct, pathOf: (prop) => prop, below: '' };
  }
  const owner: CdkAuthorship = { ...construct, level: 'L2', className: library, steps: [], library: undefined };
  if (SAFE_QUEUE_CLASSES.includes(library)) return { owner, pathOf: (prop) => prop, below: steps.join('/') };
  if (library !== 'PriorityQueue') return undefined;
  const [priority, ...below] = steps;
  return { owner, pathOf: (prop) => `${priority.toLowerCase()}.${prop}`, below: below.join('/') };
}
