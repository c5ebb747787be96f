/** What `serve --handlers` prints. Only that flag loads this, and with it the means to run code. */
import { Row, section } from './sections';
import { logTime } from './wording';
import { printable } from '../../../common/text';
import { CodeOptions } from '../../../control/served-app';
import { Emulator, EmulatorEvent } from '../../../emulator';
import { describeConsumerFailure } from '../../../emulator/failure-wording';
import {
  describeCannotRun,
  FunctionError,
  FunctionPlan,
  onWallClock,
  ProgramPlan,
  Runner,
  shownPath,
} from '../../../runtimes';
import { RunningServer } from '../../../wire/server';

/** A runner for a served emulator. Call `install` on it to let messages reach the code. */
export function runnerFor(emulator: Emulator, server: RunningServer, { settings, snapshot }: CodeOptions): Runner {
  return new Runner(emulator, { settings, snapshot, timekeeper: onWallClock(server) });
}

/** The banner's lines about what runs and what cannot. */
export function handlerLines(runner: Runner): string[] {
  const plans = labelledPlans(runner);
  const running = plans.flatMap(({ label, plan }): Row[] => (plan.launcher ? [[label, describePlan(plan)]] : []));
  return [
    ...(plans.length === 0 ? ['', 'There is no function or container worker to run.'] : []),
    ...section('Running as you, with no sandbox', running),
    ...runner.notes.map((note) => `  ${note}`),
    ...section('Cannot run', notRunning(runner)),
  ];
}

/** The functions and workers that cannot run, each with the reason and the remedy. */
export function notRunning(runner: Runner): Row[] {
  return labelledPlans(runner).flatMap(({ label, plan: { cannotRun } }): Row[] =>
    cannotRun ? [[label, describeCannotRun(cannotRun)]] : [],
  );
}

function labelledPlans({ functions, workers }: Runner): { label: string; plan: ProgramPlan }[] {
  return [
    ...functions.map((plan) => ({ label: plan.fn.label, plan })),
    ...workers.map((plan) => ({ label: plan.worker.label, plan })),
  ];
}

function describePlan({ command, code }: ProgramPlan & Partial<FunctionPlan>): string {
  if (!code) return [command].flat().join(' ');
  const { handler, runtime, source } = code;
  return `${handler} (${runtime}), ${source.kind === 'inline' ? 'inline' : `in ${shownPath(source.path)}`}`;
}

/** What a function logged, or how it failed. Later lines are indented, so that none can pass for one of ours. */
export function handlerLogLines(event: EmulatorEvent, emulator: Emulator): string | undefined {
  const entry = entryOf(event);
  if (!entry) return undefined;
  const [first, ...rest] = emulator.conceal(entry.text).replaceAll('\t', '  ').trimEnd().split(/\r?\n/).map(printable);
  const time = logTime(emulator.clock.epoch + event.at);
  return [`${time}  ${printable(entry.label)}: ${first}`, ...rest.map((line) => `    ${line}`)].join('\n');
}

/** The text may hold secrets. Undefined for an event that no function's code caused. */
export function entryOf(event: EmulatorEvent): { label: string; text: string } | undefined {
  if (event.type === 'logged') {
    const { label, level, text } = event;
    return { label, text: level ? `${level.toUpperCase()} ${text}` : text };
  }
  if (event.type !== 'completed' || event.outcome.kind === 'returned') return undefined;
  const { outcome, invocation } = event;
  const { label, timeout } = invocation.fn;
  if (outcome.kind === 'timed-out') return { label, text: `${describeConsumerFailure(outcome)} after ${timeout} s` };
  const { error } = outcome;
  return { label, text: error instanceof FunctionError ? `threw ${error.stack}` : describeConsumerFailure(outcome) };
}
