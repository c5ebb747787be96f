import { isInside } from '../common/paths';
import type { FailedStart, FunctionPlan, Runner } from '../runtimes';

/** Tries each new version of an app's code before it goes live, and remembers which functions did not start. */
export class CodeTrial {
  private notStarting = new Set<string>();

  /** The first version goes live whatever happens, since there is no other. Gives the functions that do not start. */
  public async first(runner: Runner): Promise<FailedStart[]> {
    const failures = await runner.trial();
    this.notStarting = new Set(failures.map(({ fn }) => fn.arn));
    return failures;
  }

  /**
   * Gives the functions that an edit broke: they started before, and now do not. If there are none, the edit is taken
   * to go live. Only what the edit touched is started, so that an app with many functions reloads as fast as a small
   * one.
   */
  public async brokenBy(next: Runner, live: Runner, changedFiles: readonly string[]): Promise<FailedStart[]> {
    const livePlans = new Map(live.functions.map((plan) => [plan.fn.arn, plan]));
    const isTouched = (plan: FunctionPlan): boolean =>
      this.notStarting.has(plan.fn.arn) ||
      fingerprintOf(plan) !== fingerprintOf(livePlans.get(plan.fn.arn)) ||
      plan.watchPaths.some((path) => changedFiles.some((file) => isInside(path, file)));
    const failures = [...next.cannotRun, ...(await next.trial(isTouched))];
    const startedBefore = ({ fn }: FailedStart): boolean =>
      livePlans.get(fn.arn)?.launcher !== undefined && !this.notStarting.has(fn.arn);
    const broken = failures.filter(startedBefore);
    if (broken.length === 0) this.notStarting = new Set(failures.map(({ fn }) => fn.arn));
    return broken;
  }
}

/** Everything that a function starts from, but for the content of its files. */
function fingerprintOf(plan: FunctionPlan | undefined): string | undefined {
  return plan && JSON.stringify([plan.code, plan.command, plan.environment, plan.fn.environment]);
}
