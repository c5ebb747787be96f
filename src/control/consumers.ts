import { ConsumerMode } from './answers';
import {
  EmulatedFunction,
  EmulatedMapping,
  EmulatedQueue,
  Emulator,
  Handler,
  modelledHandler,
  modelledJob,
  PollingWorker,
} from '../emulator';

/** In seconds: how long a stand-in works on a batch, or a worker's stand-in on a message. */
const WORK_TIME = 0.1;
const WORKER_COPIES = 10;

/** Undoes a change to an emulator. */
type Undo = () => void;

/** A queue, for all that consume it, or a function, for all that invoke it. */
export type Switchable = EmulatedQueue | EmulatedFunction;

/** The consumers that have been stopped, made to fail or replaced. The modes outlast a reload. */
export class Consumers {
  private readonly changed = new Map<string, { readonly mode: ConsumerMode; readonly undo: Undo }>();

  public modeOf({ arn }: Switchable): ConsumerMode {
    return this.changed.get(arn)?.mode ?? 'normal';
  }

  /** Work that has begun is finished. */
  public set(target: Switchable, mode: ConsumerMode, emulator: Emulator): void {
    this.changed.get(target.arn)?.undo();
    this.changed.delete(target.arn);
    if (mode === 'normal') return;
    const undo =
      target instanceof EmulatedFunction ? replaceCode(target, mode) : replaceConsumers(target, mode, emulator);
    this.changed.set(target.arn, { mode, undo });
  }

  /** A queue that is created under the same name later starts afresh. */
  public forgetDeletedQueues({ queues, functions }: Emulator): void {
    for (const arn of this.changed.keys()) {
      if (!functions.has(arn) && !queues.get(arn)?.withholdsFromPolls) this.changed.delete(arn);
    }
  }

  /** Gives the same modes to the queues, or the functions, of an emulator that takes over. */
  public moveTo(next: Emulator, previous: Emulator, kind: 'queues' | 'functions'): void {
    for (const [arn, { mode }] of [...this.changed].filter(([each]) => previous[kind].has(each))) {
      this.changed.delete(arn);
      const target = next[kind].get(arn);
      if (target) this.set(target, mode, next);
    }
  }
}

/** A stopped function is throttled, so its events wait in Lambda's own queue until they are too old. */
function replaceCode(fn: EmulatedFunction, mode: ConsumerMode): Undo {
  fn.throttledUntil = mode === 'stopped' ? Infinity : 0;
  const own = fn.handle(standInHandler(mode === 'failing'));
  return () => {
    fn.throttledUntil = 0;
    fn.handle(own);
  };
}

function replaceConsumers(queue: EmulatedQueue, mode: ConsumerMode, emulator: Emulator): Undo {
  const mappings = [...emulator.mappings.values()].filter((mapping) => mapping.queue === queue);
  const holdBack = (isHeldBack: boolean): void => {
    queue.withholdFromPolls(isHeldBack);
    for (const mapping of mappings) mapping.pause(isHeldBack);
  };
  holdBack(true);
  const fails = mode === 'failing';
  const startStandIns = (): Undo[] =>
    mappings.length > 0
      ? mappings.map((mapping) => standInForMapping(mapping, fails))
      : [standInForWorker(queue, fails, emulator)];
  const standIns = mode === 'stopped' ? [] : startStandIns();
  return () => {
    for (const stop of standIns) stop();
    holdBack(false);
  };
}

/** It has the function's role, limits and metrics, and the mapping's batches and filters. */
function standInForMapping({ id, queue, fn, settings }: EmulatedMapping, fails: boolean): Undo {
  const standIn = new EmulatedFunction(fn.world, { ...fn.definition, label: standInLabel(fn.label) });
  standIn.handle(standInHandler(fails));
  const mapping = new EmulatedMapping(id, queue, standIn, settings);
  return () => mapping.pause(true);
}

function standInHandler(fails: boolean): Handler {
  return fails ? throwOnPurpose : modelledHandler({ duration: WORK_TIME });
}

const throwOnPurpose: Handler = ({ fn, complete }) => {
  fn.clock.after(WORK_TIME, () => complete({ kind: 'threw', error: 'it was made to fail' }));
};

/** Where the templates show no consumer, it stands in for whoever else would poll. */
function standInForWorker(queue: EmulatedQueue, fails: boolean, { topology }: Emulator): Undo {
  const declared = topology.all('worker').find(({ queueArn }) => queueArn === queue.arn);
  const worker = new PollingWorker(queue, {
    job: modelledJob(WORK_TIME, () => fails),
    label: standInLabel(declared?.label ?? 'Consumer'),
    caller: declared && topology.caller({ roleArn: declared.roleArn }),
    concurrency: WORKER_COPIES,
  });
  return () => worker.stop();
}

function standInLabel(label: string): string {
  return `${label} (stand-in)`;
}
