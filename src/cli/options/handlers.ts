/** The flags with which `drill` runs the functions' own code. */
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { addForwardOptions, ForwardOptions } from './forward';
import { requireQueue } from './queues';
import { addToList } from './shared';
import { InputError } from '../../aws/errors';
import { Queue } from '../../topology';

/** What `addHandlerFlags` adds to a command's options. */
export interface HandlerFlags extends ForwardOptions {
  readonly handlers?: boolean;
  readonly samples?: readonly string[];
}

export function addHandlerFlags(command: Command): Command {
  command
    .option('--handlers', "run each function's own code on this machine, with no sandbox")
    .option(
      '--samples <[QUEUE=]FILE>',
      'messages for that code: a body on each line, JSON, or a dlq export; may be repeated',
      addToList,
    );
  return addForwardOptions(command);
}

/** A flag that only code can use would otherwise be ignored in silence. */
export function requireHandlers({ handlers, samples, forward, forwardDynamoDb }: HandlerFlags): void {
  if (handlers || !(samples ?? forward ?? forwardDynamoDb)) return;
  throw new InputError(`${samples ? '--samples' : '--forward'} is for the functions' own code. Add --handlers.`);
}

/** Gives a lookup of each queue's file. One that names the queue wins over one for all. */
export function samplesInFlags(
  { samples = [] }: HandlerFlags,
  queues: readonly Queue[],
): (queue: Queue) => { file?: string } {
  const files = new Map<Queue | 'all', string>();
  for (const given of samples) {
    const equals = existsSync(given) ? -1 : given.indexOf('=');
    const named = equals < 0 ? (['all'] as const) : requireQueue(given.slice(0, equals), queues, '--samples');
    for (const queue of named) files.set(queue, given.slice(equals + 1));
  }
  return (queue) => ({ file: files.get(queue) ?? files.get('all') });
}
