import { Measurements } from '../figures';
import { failingConsumer } from './outage/failing-consumer';
import { lateFailure } from './outage/late-failure';
import { passingFailure } from './outage/passing-failure';
import { stoppedConsumer } from './outage/stopped-consumer';
import { alarmBaselineOf } from '../harness/alarm-baseline';
import { DrilledQueue } from '../harness/drilled-queue';
import { Steps } from '../harness/steps';
import { DrillEvidence } from '../verdict/observation';

/**
 * The consumer breaks while messages keep arriving. Someone should be paged within the objective, and early enough to
 * act before a message is lost. There are four runs, each on a fresh emulator:
 *
 * 1. The consumer stops. Does the growing backlog page someone in time, and does it drain when the consumer is back?
 * 2. The consumer fails on every message. Is someone paged in time, before messages expire here or in the DLQ?
 * 3. The consumer fails for a short while, and recovers. Does every message ride that out?
 * 4. The consumer is away for almost the whole retention, and comes back failing. Does the DLQ keep the old message?
 */
export function* outage(drilled: DrilledQueue): Steps<DrillEvidence> {
  const baseline = yield* alarmBaselineOf(drilled);
  const stopped = yield* stoppedConsumer(drilled, baseline);
  const failing = yield* failingConsumer(drilled, baseline);
  const runs = [stopped, failing, yield* passingFailure(drilled), yield* lateFailure(drilled)];

  const measurements: Measurements = Object.assign({}, ...runs.map((each) => each.measurements));
  return {
    observations: runs.flatMap(({ observations }) => observations),
    measurements: withoutGuessedLifetimes(measurements, drilled),
    assumptions: stopped.assumptions,
  };
}

/** A run uses AWS's default for an unknown retention. How long messages lasted is then a guess, and is not reported. */
function withoutGuessedLifetimes(measurements: Measurements, { unknowns }: DrilledQueue): Measurements {
  if (!unknowns.knows('retention')) {
    return { ...measurements, survivedFor: undefined, failingLostAfter: undefined, lateReadableFor: undefined };
  }
  if (!unknowns.knows('deadLetterRetention')) return { ...measurements, failingLostAfter: undefined };
  return measurements;
}
