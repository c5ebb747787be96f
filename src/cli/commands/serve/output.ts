import { banner, isLogged, logLine, Serving } from './wording';
import { printable } from '../../../common/text';
import { addressOf } from '../../../control/state';
import { Emulator } from '../../../emulator/emulator';
import { EmulatorEvent } from '../../../emulator/events';
import { notCheckedIn } from '../../../emulator/narration/not-checked';
import { wordingOf } from '../../../emulator/narration/wording';
import type { Runner } from '../../../runtimes';
import { explainFault } from '../../../topology/advice';
import { CONTROL_PATH } from '../../../wire/server';
import { Io } from '../../io';

export const SERVE_FORMATS = ['text', 'json'] as const;

/** Words for what code does. It is loaded only under `--handlers`. */
type HandlerWording = typeof import('./handlers');

/** What `serve` writes to stdout. */
export interface ServeOutput {
  ready(emulator: Emulator, serving: Serving, runner?: Runner): void;
  event(event: EmulatorEvent, emulator: Emulator): void;
}

export function outputIn(format: (typeof SERVE_FORMATS)[number], io: Io, handlers?: HandlerWording): ServeOutput {
  return format === 'json' ? jsonOutput(io, handlers) : textOutput(io, handlers);
}

function textOutput({ stdout }: Io, handlers?: HandlerWording): ServeOutput {
  return {
    ready(emulator, serving, runner) {
      stdout.write(banner(emulator, { ...serving, handlerLines: runner && handlers?.handlerLines(runner) }));
    },
    event(event, emulator) {
      const text =
        handlers?.handlerLogLines(event, emulator) ?? (isLogged(event, emulator) && logLine(event, emulator));
      if (text) stdout.write(`${text}\n`);
    },
  };
}

/** One JSON object a line. The first says that the server is ready. */
function jsonOutput({ stdout, stderr }: Io, handlers?: HandlerWording): ServeOutput {
  const write = (value: object): void => void stdout.write(`${JSON.stringify(value)}\n`);
  return {
    ready(emulator, { endpoint, deployErrors }, runner) {
      for (const error of deployErrors) {
        const problem = `AWS would refuse to deploy ${error.part.label}: ${explainFault(error, emulator.topology)}`;
        stderr.write(`warning: ${printable(problem)}\n`);
      }
      for (const note of runner?.notes ?? []) stderr.write(`note: ${printable(note)}\n`);
      const notRunning = (runner && handlers?.notRunning(runner)) ?? [];
      write({
        endpoint,
        control: endpoint + CONTROL_PATH,
        queues: [...emulator.queues.values()].map((queue) => addressOf(queue, emulator, endpoint)),
        topics: [...emulator.topics.values()].map(({ label, declared, arn }) => ({
          label,
          logicalId: declared?.logicalId ?? null,
          arn,
        })),
        notChecked: [...notRunning.map(([resource, reason]) => ({ resource, reason })), ...notCheckedIn(emulator)],
      });
    },
    event(event, emulator) {
      const entry = handlers?.entryOf(event);
      if (!entry && !isLogged(event, emulator)) return;
      const { place, text } = entry ? { place: entry.label, text: entry.text } : wordingOf(event, emulator);
      write({
        time: new Date(emulator.clock.epoch + event.at).toISOString(),
        type: event.type,
        resource: place,
        text: emulator.conceal(text),
        messageId: 'message' in event ? event.message.id : undefined,
        state: 'state' in event ? event.state : undefined,
      });
    },
  };
}
