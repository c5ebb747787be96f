import { existsSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { outputIn, SERVE_FORMATS } from './output';
import { InputError } from '../../../aws/errors';
import { SHARED_OPTIONS } from '../../../common/option-rules';
import { answerControl } from '../../../control/api';
import { ServedApp } from '../../../control/served-app';
import { describeEmulatedServices } from '../../../emulator/services';
import { defaultPaths } from '../../../settings';
import { deployErrors } from '../../../topology/deploy-errors';
import { Io } from '../../io';
import { addForwardOptions, ForwardOptions } from '../../options/forward';
import { addReadOptions, DEFAULT_PATH, InputOptions, readInputs } from '../../options/inputs';
import { numberBy, positiveNumber, wholeNumber } from '../../options/numbers';
import { formatOption } from '../../options/shared';
import { warnOfUnread } from '../../unread';

const DEFAULT_PORT = 4566;
const MAX_SPEED = 100_000;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

interface ServeOptions extends InputOptions, ForwardOptions {
  readonly format: (typeof SERVE_FORMATS)[number];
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
    .option('--speed <N>', 'run the clock N times as fast; at 0, only the control API moves it', parseSpeed, 1)
    .option(
      '--chaos <SEED>',
      'duplicate and reorder messages, answer short polls with nothing, lose deletes',
      numberBy(SHARED_OPTIONS.seed),
    )
    .option('--handlers', "run the functions' own code on this machine, with no sandbox")
    .option('--throttle', "hold FIFO queues to AWS's calls a second")
    .addOption(formatOption(SERVE_FORMATS, 'with json, one line when it is ready, and then an event a line'));
  addForwardOptions(command);
  addReadOptions(command).action((path: string | undefined, options: ServeOptions) => serve(path, options, io));
}

async function serve(path: string | undefined, options: ServeOptions, io: Io): Promise<void> {
  const paths = path === undefined ? pathsToServe(options) : [path];
  const source = paths.length > 0 ? paths.join(', ') : undefined;
  const reading = source === undefined ? undefined : readInputs(paths, options);
  if (reading) warnOfUnread(reading.files, io);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when code is to run
  const handlers = options.handlers ? (require('./handlers') as typeof import('./handlers')) : undefined;
  const output = outputIn(options.format, io, handlers);
  const onFault = (error: unknown): void =>
    void io.stderr.write(`error: a request failed in the emulator: ${(error as Error).stack}\n`);
  const app = new ServedApp(reading?.topology, {
    ...options,
    onFault,
    onEvent: output.event,
    runnerFor: handlers?.runnerFor,
  });
  if (handlers || options.format === 'json') app.keepHistory();
  const errors = deployErrors(app.emulator.topology);
  await app.start((request) => answerControl(app, request, onFault)).catch((error) => explainPort(error, options.port));
  const stopped = stopSignal(io);
  output.ready(app.emulator, { ...options, source, deployErrors: errors, endpoint: app.server.endpoint }, app.runner);
  await stopped;
  await app.close();
}

function pathsToServe({ settings }: ServeOptions): string[] {
  const paths = defaultPaths(settings);
  return paths.length === 0 && existsSync(DEFAULT_PATH) ? [DEFAULT_PATH] : paths;
}

function explainPort(error: NodeJS.ErrnoException, port: number): never {
  if (error.syscall !== 'listen' || (error.code !== 'EADDRINUSE' && error.code !== 'EACCES')) throw error;
  const problem = error.code === 'EACCES' ? 'not open to this user' : 'in use';
  throw new InputError(`port ${port} is ${problem}. Choose another with --port, or --port 0 for any free one.`);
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
  const speed = text === '0' ? 0 : positiveNumber(text);
  if (speed > MAX_SPEED) throw new InvalidArgumentError(`Give at most ${MAX_SPEED}; 60 is a minute a second.`);
  return speed;
}
