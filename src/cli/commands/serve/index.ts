import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { explainListenError, exposureOf } from './exposure';
import { addServeOptions, ServeOptions } from './options';
import { outputIn } from './output';
import type { Watch } from './watch';
import { InputError } from '../../../aws/errors';
import { printable } from '../../../common/text';
import { ServedApp } from '../../../control/served-app';
import { describeEmulatedServices } from '../../../emulator/services';
import { defaultPaths } from '../../../settings';
import { deployErrors } from '../../../topology/deploy-errors';
import { CONSOLE_PATH } from '../../../wire/own-pages';
import { Io } from '../../io';
import { DEFAULT_PATH, readInputs } from '../../options/inputs';
import { warnOfUnread } from '../../unread';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/* eslint-disable @typescript-eslint/no-require-imports -- each is loaded only when its flag or request comes */
const loadConsole = (): typeof import('../../../console/document') => require('../../../console/document');
const loadControl = (): typeof import('../../../control/api') => require('../../../control/api');
const loadHandlers = (): typeof import('./handlers') => require('./handlers');
const loadWatch = (): typeof import('./watch') => require('./watch');
/* eslint-enable @typescript-eslint/no-require-imports */

export function defineServe(command: Command, io: Io): void {
  command
    .description(
      `Serve ${describeEmulatedServices()} on 127.0.0.1, with the queues, topics, rules and alarms of your stacks.`,
    )
    .argument(
      '[PATH]',
      `a template, a folder of them, or a cloud assembly (default: the settings' paths, ${DEFAULT_PATH}, or nothing)`,
    );
  addServeOptions(command).action((path: string | undefined, options: ServeOptions) => serve(path, options, io));
}

async function serve(path: string | undefined, options: ServeOptions, io: Io): Promise<void> {
  if (options.build !== undefined && !options.watch) throw new InputError('--build needs --watch. Give both.');
  const paths = path === undefined ? pathsToServe(options) : [path];
  const watch = options.watch ? new (loadWatch().Watch)(paths, options) : undefined;
  try {
    await watch?.buildFirst();
    await serveUntilStopped(paths, watch, options, io);
  } finally {
    watch?.build?.cleanUp();
  }
}

async function serveUntilStopped(
  paths: string[],
  watch: Watch | undefined,
  options: ServeOptions,
  io: Io,
): Promise<void> {
  const reading = watch || paths.length > 0 ? readInputs(watch?.paths ?? paths, options) : undefined;
  if (reading) warnOfUnread(reading.files, io);
  const handlers = options.handlers ? loadHandlers() : undefined;
  const output = outputIn(options.format, io, handlers);
  const onFault = (error: unknown): void =>
    void io.stderr.write(`error: a request failed in the emulator: ${(error as Error).stack}\n`);
  const exposure = exposureOf(options);
  const app = new ServedApp(reading?.topology, {
    ...options,
    exposure,
    onFault,
    consolePage: () => loadConsole().consolePage(),
    onEvent: output.event,
    onSwitch: output.switched,
    runnerFor: handlers?.runnerFor,
    snapshot: options.watch,
  });
  if (handlers || options.format === 'json') app.recorder.hold();
  await app
    .start((request) => loadControl().answerControl(app, request, onFault))
    .catch((error) => explainListenError(error, options));

  const stopped = stopSignal(io);
  const notStarting = (await watch?.start(app, reading!, (news) => output.reload(news, app.emulator))) ?? [];
  const serving = {
    ...options,
    source: reading && (paths.join(', ') || DEFAULT_PATH),
    build: watch?.build?.command,
    deployErrors: deployErrors(app.emulator.topology),
    endpoint: app.server.endpoint,
    exposure,
    console: app.server.endpoint + CONSOLE_PATH + (exposure ? `?token=${exposure.token}` : ''),
  };
  output.ready(app.emulator, serving, app.runner);
  app.postToSubscribers();
  for (const line of notStarting) io.stderr.write(`${printable(app.emulator.conceal(line))}\n`);
  await stopped;
  await watch?.close();
  await app.close();
}

function pathsToServe({ settings }: ServeOptions): string[] {
  const paths = defaultPaths(settings);
  return paths.length === 0 && existsSync(DEFAULT_PATH) ? [DEFAULT_PATH] : paths;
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
