import { LambdaFunction } from './consumers';
import { activeMappingsOf } from './queue-use';
import { Topology } from './topology';
import { knownOr } from '../aws/unknown';

/** To use up this much takes a hundred batches in flight at once, which few queues ever see. */
const AMPLE_RESERVATION = 100;

/** Whether only a very large burst uses up the function's reserved concurrency. Its throttles are then a warning. */
export function hasAmpleReservation(fn: LambdaFunction, topology: Topology): boolean {
  const reserved = knownOr(fn.reservedConcurrency, undefined) ?? 0;
  return reserved >= AMPLE_RESERVATION * activeMappingsOf(fn, topology).length;
}
