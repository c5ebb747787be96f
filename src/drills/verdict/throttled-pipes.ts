/** A pipe has no setting for its concurrency, so a function with a reservation can throttle it. */
import { DrillGrade } from './grade';
import { Observation } from './observation';
import { LambdaFunction } from '../../topology';
import { functionThrottling } from '../../topology/pace';
import { DrillRun } from '../harness/run';

/** The emulator scales a pipe as it does a mapping. Harm that rests on that model is only a warning. */
export function gradeOfThrottledPipe(run: DrillRun): Partial<DrillGrade> {
  return run.messages.throttles > 0 && functionsThrottlingPipes(run).length > 0 ? { severity: 'warning' } : {};
}

/** For a run whose load was too brief to park anything. */
export function observePipeLimits(run: DrillRun): Observation[] {
  if (!run.drilled.deadLetterQueue) return [];
  return functionsThrottlingPipes(run).map(({ label }) => ({
    text: `Nothing holds a pipe to the reserved concurrency of ${label}, so a lasting load may park healthy messages.`,
    harm: 'parked',
    severity: 'warning',
    run,
  }));
}

function functionsThrottlingPipes({ drilled: { pollers, topology } }: DrillRun): LambdaFunction[] {
  return pollers.flatMap((poller) => (poller.kind === 'pipe' && functionThrottling(poller, topology)) || []);
}
