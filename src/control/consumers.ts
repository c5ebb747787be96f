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

/** The queues whose consumers have been stopped, made to fail or replaced. The modes outlast a reload. */
export class Consumers {
  private readonly changed = new Map<string, { readonly mode: ConsumerMode; readonly undo: Undo }>();

  public modeOf({ arn }: EmulatedQueue): ConsumerMode {
    return this.changed.get(arn)?.mode ?? 'normal';
  }

  /** Work that has begun is finished. */
  public set(queue: EmulatedQueue, mode: ConsumerMode, emulator: Emulator): void {
    this.changed.get(queue.arn)?.undo();
    this.changed.delete(queue.arn);
    if (mode !== 'normal') this.changed.set(queue.arn, { mode, undo: replaceConsumers(queue, mode, emulator) });
  }

  /** A queue that is created under the same name later starts afresh. */
  public forgetDeletedQueues({ queues }: Emulator): void {
    for (const arn of this.changed.keys()) if (!queues.get(arn)?.withholdsFromPolls) this.changed.delete(arn);
  }

  /** Gives the same modes to the queues of an emulator that takes over. */
  public moveTo(next: Emulator): void {
    const modes = [...this.changed];
    this.changed.clear();
    for (const [arn, { mode }] of modes) {
      const queue = next.queues.get(arn);
      if (queue) this.set(queue, mode, next);
    }
  }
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
  standIn.handle(fails ? throwOnPurpose : modelledHandler({ duration: WORK_TIME }));
  const mapping = new EmulatedMapping(id, queue, standIn, settings);
  return () => mapping.pause(true);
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
