import { existsSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { banner, logLine } from './wording';
import { InputError } from '../../../aws/errors';
import { SHARED_OPTIONS } from '../../../common/option-rules';
import { Emulator } from '../../../emulator/emulator';
import { CHAOS } from '../../../emulator/options';
import { describeEmulatedServices } from '../../../emulator/services';
import { defaultPaths } from '../../../settings';
import { deployErrors } from '../../../topology/deploy-errors';
import { RunningServer, startServer } from '../../../wire/server';
import { Io } from '../../io';
import { addReadOptions, DEFAULT_PATH, InputOptions, readInputs } from '../../options/inputs';
import { numberBy, positiveNumber, wholeNumber } from '../../options/numbers';
import { warnOfUnread } from '../../unread';

const DEFAULT_PORT = 4566;
const MAX_SPEED = 100_000;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

interface ServeOptions extends InputOptions {
  readonly port: number;
  readonly speed: number;
  readonly chaos?: number;
  readonly throttle?: boolean;
  readonly handlers?: boolean;
}

export function defineServe(command: Command, io: Io): void {
  command
    .description(
      `Serve ${describeEmulatedServices()} on 127.0.0.1, with the queues, topics, rules and alarms of your stacks.`,
    )
    .argument(
      '[PATH]',
      `a template, a folder of them, or a cloud assembly (default: the settings' paths, ${DEFAULT_PATH}, or nothing)`,
    )
    .option('--port <N>', 'the port; 0 takes any free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--speed <N>', 'run the clock N times as fast', parseSpeed, 1)
    .option(
      '--chaos <SEED>',
      'duplicate and reorder messages, answer short polls with nothing, lose deletes',
      numberBy(SHARED_OPTIONS.seed),
    )
    .option('--handlers', "run the functions' own code on this machine, with no sandbox")
    .option('--throttle', "hold FIFO queues to AWS's calls a second");
  addReadOptions(command).action((path: string | undefined, options: ServeOptions) => serve(path, options, io));
}

async function serve(path: string | undefined, options: ServeOptions, io: Io): Promise<void> {
  const paths = path === undefined ? pathsToServe(options) : [path];
  const source = paths.length > 0 ? paths.join(', ') : undefined;
  const epoch = Date.now();
  // A fresh seed gives fresh message ids, so that a consumer which remembers an earlier run sees no false repeats.
  const randomness = options.chaos === undefined ? { seed: epoch % 2 ** 31 } : { seed: options.chaos, faults: CHAOS };
  const reading = source === undefined ? undefined : readInputs(paths, options);
  if (reading) warnOfUnread(reading.files, io);
  const emulator = new Emulator(reading?.topology, { epoch, ...randomness });
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when code is to run
  const handlers = options.handlers ? (require('./handlers') as typeof import('./handlers')) : undefined;
  emulator.listen((event) => {
    const line = handlers?.handlerLogLines(event, emulator) ?? logLine(event, emulator);
    if (line !== undefined) io.stdout.write(`${line}\n`);
  });
  const errors = deployErrors(emulator.topology);
  const server = await listen(emulator, options, io);
  const stopped = stopSignal(io);
  const runner = handlers?.runnerFor(emulator, server, { settings: options.settings });
  const handlerLines = runner && handlers?.handlerLines(runner);
  const { endpoint } = server;
  io.stdout.write(banner(emulator, { ...options, source, deployErrors: errors, endpoint, handlerLines }));
  runner?.install();
  await stopped;
  await runner?.close();
  await server.close();
}

function pathsToServe({ settings }: ServeOptions): string[] {
  const paths = defaultPaths(settings);
  return paths.length === 0 && existsSync(DEFAULT_PATH) ? [DEFAULT_PATH] : paths;
}

async function listen(emulator: Emulator, { port, speed, throttle }: ServeOptions, io: Io): Promise<RunningServer> {
  const onFault = (error: unknown): void =>
    void io.stderr.write(`error: a request failed in the emulator: ${(error as Error).stack}\n`);
  try {
    return await startServer(emulator, { port, speed, throttle, onFault });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    const problem = code === 'EACCES' ? 'not open to this user' : 'in use';
    throw new InputError(`port ${port} is ${problem}. Choose another with --port, or --port 0 for any free one.`);
  }
}

/** Resolves when the user stops the server, or when its log can no longer be written. */
function stopSignal({ stdout }: Io): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    stdout.once('error', stop);
  });
}

function parseSpeed(text: string): number {
  const speed = positiveNumber(text);
  if (speed > MAX_SPEED) throw new InvalidArgumentError(`Give at most ${MAX_SPEED}; 60 is a minute a second.`);
  return speed;
}
