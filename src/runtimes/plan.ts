import { resolve } from 'node:path';
import { CannotRun } from './code/cannot-run';
import { isCdkHelper } from './code/cdk-helpers';
import { locateCode } from './code/locate';
import { LocatedCode, RuntimeFamily } from './code/located';
import { commandLauncher } from './launch/command';
import { javaLauncher } from './launch/java';
import { Launcher } from './launch/launcher';
import { nodeLauncher } from './launch/node';
import { providedLauncher } from './launch/provided';
import { pythonLauncher } from './launch/python';
import { groupBy } from '../common/group-by';
import type { HandlerSettings } from '../settings/settings';
import { LambdaFunction, Topology, Worker } from '../topology';
import { backoffAt } from '../topology/backoff';
import { programsCalled } from '../topology/find-by-name';

const LAUNCHERS: Readonly<Record<RuntimeFamily, (code: LocatedCode) => Launcher | CannotRun>> = {
  node: nodeLauncher,
  python: pythonLauncher,
  java: javaLauncher,
  provided: providedLauncher,
};

/** How something will be run. It has either a launcher or a reason why it cannot run. */
export interface ProgramPlan {
  readonly launcher?: Launcher;
  readonly cannotRun?: CannotRun;
  /** From the settings. It runs in place of the template's code. */
  readonly command?: string | readonly string[];
  /** The variables that the settings give it. */
  readonly environment: Readonly<Record<string, string>>;
  readonly watchPaths: readonly string[];
}

export interface FunctionPlan extends ProgramPlan {
  readonly fn: LambdaFunction;
  readonly code?: LocatedCode;
}

export interface WorkerPlan extends ProgramPlan {
  readonly worker: Worker;
}

export interface Plans {
  readonly functions: readonly FunctionPlan[];
  /** One for each container, however many queues it polls. */
  readonly workers: readonly WorkerPlan[];
}

/** Works out how each function and container worker can run. CDK's own helper functions are left out. */
export function planPrograms(topology: Topology, handlers: readonly HandlerSettings[]): Plans {
  const [functions, workers] = [topology.all('function'), topology.all('worker')];
  const programs = [...functions, ...workers];
  const settings = new Map(
    handlers.flatMap((each) => programsCalled(each.name.text, programs).map((program) => [program, each] as const)),
  );
  const containers = groupBy(workers, ({ source, logicalId }) => `${source.stack} ${logicalId}`);
  const ofBackoffs = backoffFunctionArns(topology);
  const isUsers = (fn: LambdaFunction): boolean => !isCdkHelper(fn) && !ofBackoffs.has(fn.arn);
  return {
    functions: functions.filter(isUsers).map((fn) => planFunction(fn, settings.get(fn))),
    workers: [...containers.values()].map((ofContainer) => {
      const worker = ofContainer.find((each) => settings.has(each)) ?? ofContainer[0];
      const withoutCommand = { cannotRun: { problem: 'image' }, environment: {}, watchPaths: [] } as const;
      return { worker, ...(planCommand(settings.get(worker)) ?? withoutCommand) };
    }),
  };
}

/** The emulator runs these itself. */
function backoffFunctionArns(topology: Topology): Set<string> {
  const waitingQueues = topology.all('queue').filter((queue) => backoffAt(queue, topology));
  const consumers = waitingQueues.flatMap((queue) => topology.consumersOf(queue));
  return new Set(consumers.filter((consumer) => consumer.kind === 'mapping').map(({ functionArn }) => functionArn));
}

function planFunction(fn: LambdaFunction, settings: HandlerSettings | undefined): FunctionPlan {
  const byCommand = planCommand(settings, fn.code?.().handler);
  if (byCommand) return { fn, ...byCommand };
  const environment = settings?.environment ?? {};
  const code = locateCode(fn);
  if ('problem' in code) return { fn, environment, cannotRun: code, watchPaths: 'path' in code ? [code.path] : [] };
  return { fn, code, environment, watchPaths: code.watchPaths, ...launcherOrReason(LAUNCHERS[code.family](code)) };
}

function planCommand(settings: HandlerSettings | undefined, handler?: string): ProgramPlan | undefined {
  if (settings?.command === undefined) return undefined;
  const { command, directory, environment } = settings;
  const launcher = commandLauncher(command, directory, handler);
  return { command, environment, watchPaths: [resolve(directory)], ...launcherOrReason(launcher) };
}

function launcherOrReason(result: Launcher | CannotRun): Pick<ProgramPlan, 'launcher' | 'cannotRun'> {
  return 'problem' in result ? { cannotRun: result } : { launcher: result };
}
