import { isFailedAssertion } from './assertions';
import { Driver } from './driver';
import { EnvironmentVariables } from './execution';
import { processEnvironment, regionOf } from './variables';
import { Caller } from '../aws/iam/access';
import { ConsumerFailure, Delivery, Job } from '../emulator';

/** The process that a worker or a program would be on AWS. */
export interface ProcessOptions {
  readonly label: string;
  readonly caller: Caller;
  /** Variables over and above the test's own. */
  readonly environment?: Readonly<Record<string, string>>;
}

/** A user's function as a polling worker's job. It fails by throwing, and has no time limit. */
export function realJob(
  driver: Driver,
  work: (delivery: Delivery) => unknown,
  { label, caller, environment }: ProcessOptions,
): Job {
  let env: EnvironmentVariables | undefined;
  return (delivery, done) => {
    env ??= { ...processEnvironment(regionOf(delivery.message.queue.arn)), ...environment };
    let finished = false;
    const finish = (failure?: ConsumerFailure): void => {
      if (finished) return;
      finished = true;
      // A worker is one process, so the execution does not end: what a job leaves running carries on.
      driver.stopWaitingFor(execution);
      done(failure);
    };
    const crash = (error: unknown): void => {
      if (isFailedAssertion(error)) driver.fail(error);
      finish({ kind: 'threw', error });
    };
    const execution = driver.start({ label, caller, env, crash }, () => {
      // A rejection that the job left floating is reported only after its own promise has settled.
      Promise.resolve(work(delivery)).then(() => {
        driver.stopWaitingFor(execution);
        execution.clock.after(0, finish);
      }, crash);
    });
  };
}

/**
 * Starts a long-running program, such as a polling loop. If it throws, `advance` rejects.
 * Returns a function that kills it.
 */
export function runProgram(
  driver: Driver,
  program: () => unknown,
  { label, caller, environment }: ProcessOptions,
  region: string,
): () => void {
  const env = { ...processEnvironment(region), ...environment };
  const crash = (error: unknown): void => {
    if (!execution.ended) driver.fail(error);
    execution.end();
  };
  const exitCleanly = (): void => execution.end();
  const execution = driver.start({ label, caller, env, crash, exitCleanly }, () => {
    Promise.resolve(program()).then(() => (execution.returned = true), crash);
  });
  return () => execution.end();
}
