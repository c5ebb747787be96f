import { ServeOptions } from './options';
import { banner, describeDeployError, isLogged, logLine, logTime, Serving } from './wording';
import { printable } from '../../../common/text';
import { addressOf } from '../../../control/address';
import { Emulator } from '../../../emulator/emulator';
import { EmulatorEvent } from '../../../emulator/events';
import { notCheckedIn } from '../../../emulator/narration/not-checked';
import { wordingOf } from '../../../emulator/narration/wording';
import type { Runner } from '../../../runtimes';
import { CONTROL_PATH } from '../../../wire/server';
import { Io } from '../../io';

/** How a reload went. `lines` are notes on one that went live, or the reasons why one did not. */
export interface ReloadNews {
  readonly type: 'reloaded' | 'reload-failed';
  readonly lines: readonly string[];
}

const RELOAD_TITLES = {
  reloaded: 'Reloaded.',
  'reload-failed': 'Not reloaded. The last good version keeps running.',
};

/** Words for what code does. It is loaded only under `--handlers`. */
type HandlerWording = typeof import('./handlers');

/** What `serve` writes to stdout. */
export interface ServeOutput {
  ready(emulator: Emulator, serving: Serving, runner?: Runner): void;
  event(event: EmulatorEvent, emulator: Emulator): void;
  reload(news: ReloadNews, emulator: Emulator): void;
  switched(label: string, change: string, emulator: Emulator): void;
}

export function outputIn(format: ServeOptions['format'], io: Io, handlers?: HandlerWording): ServeOutput {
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
    reload({ type, lines }, emulator) {
      const details = lines.map((line) => `    ${printable(emulator.conceal(line))}\n`);
      stdout.write(`${logTime(emulator.clock.timestamp)}  ${RELOAD_TITLES[type]}\n${details.join('')}`);
    },
    switched(label, change, { clock }) {
      stdout.write(`${logTime(clock.timestamp)}  ${printable(label)}: ${change}\n`);
    },
  };
}

/** One JSON object a line. The first says that the server is ready. */
function jsonOutput({ stdout, stderr }: Io, handlers?: HandlerWording): ServeOutput {
  const print = (value: object): void => void stdout.write(`${JSON.stringify(value)}\n`);
  // A composite alarm takes its first state before the server listens.
  let untilReady: object[] | undefined = [];
  const write = (value: object): void => (untilReady ? void untilReady.push(value) : print(value));
  return {
    ready(emulator, { endpoint, console: consoleUrl, exposure, deployErrors }, runner) {
      for (const error of deployErrors) {
        stderr.write(`warning: ${printable(describeDeployError(error, emulator.topology))}\n`);
      }
      for (const note of runner?.notes ?? []) stderr.write(`note: ${printable(note)}\n`);
      const notRunning = (runner && handlers?.notRunning(runner)) ?? [];
      print({
        endpoint,
        console: consoleUrl,
        control: endpoint + CONTROL_PATH,
        token: exposure?.token,
        queues: [...emulator.queues.values()].map((queue) => addressOf(queue, emulator, endpoint)),
        topics: [...emulator.topics.values()].map(({ label, declared, arn }) => ({
          label,
          logicalId: declared?.logicalId ?? null,
          arn,
        })),
        notChecked: [...notRunning.map(([resource, reason]) => ({ resource, reason })), ...notCheckedIn(emulator)],
      });
      untilReady?.forEach(print);
      untilReady = undefined;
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
    reload({ type, lines }, emulator) {
      const text = emulator.conceal([RELOAD_TITLES[type], ...lines].join('\n'));
      write({ time: new Date(emulator.clock.timestamp).toISOString(), type, text });
    },
    switched(resource, text, { clock }) {
      write({ time: new Date(clock.timestamp).toISOString(), type: 'changed', resource, text });
    },
  };
}
