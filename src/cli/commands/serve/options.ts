import { isIP } from 'node:net';
import { Command, InvalidArgumentError } from 'commander';
import { SHARED_OPTIONS } from '../../../common/option-rules';
import { MAX_SPEED } from '../../../wire/wall-clock-sync';
import { addForwardOptions, ForwardOptions } from '../../options/forward';
import { addReadOptions, InputOptions } from '../../options/inputs';
import { numberBy, positiveNumber, wholeNumber } from '../../options/numbers';
import { formatOption } from '../../options/shared';

const DEFAULT_PORT = 4566;
const FORMATS = ['text', 'json'] as const;

export interface ServeOptions extends InputOptions, ForwardOptions {
  readonly format: (typeof FORMATS)[number];
  readonly host?: string;
  readonly port: number;
  readonly speed: number;
  readonly chaos?: number;
  readonly throttle?: boolean;
  readonly handlers?: boolean;
  readonly watch?: boolean;
  readonly build?: string;
  readonly config?: string | false;
}

export function addServeOptions(command: Command): Command {
  command
    .option('--port <N>', 'the port; 0 takes any free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <ADDRESS>', 'listen there, such as on 0.0.0.0 in a container (default: 127.0.0.1)', parseHost)
    .option('--handlers', "run the functions' own code on this machine, with no sandbox")
    .option('--watch', 'reload when a handler or the stack changes, and keep the messages')
    .option('--build <COMMAND>', "what --watch runs after an edit (default: a CDK app's own command)")
    .option('--speed <N>', 'run the clock N times as fast; at 0, only the control API moves it', parseSpeed, 1)
    .option(
      '--chaos <SEED>',
      'duplicate and reorder messages, answer short polls with nothing, lose deletes',
      numberBy(SHARED_OPTIONS.seed),
    )
    .option('--throttle', "hold FIFO queues to AWS's calls a second")
    .addOption(formatOption(FORMATS, 'with json, one line when it is ready, and then an event a line'));
  addForwardOptions(command);
  return addReadOptions(command);
}

function parseSpeed(text: string): number {
  const speed = text === '0' ? 0 : positiveNumber(text);
  if (speed > MAX_SPEED) throw new InvalidArgumentError(`Give at most ${MAX_SPEED}; 60 is a minute a second.`);
  return speed;
}

function parseHost(text: string): string {
  const address = text === 'localhost' ? '127.0.0.1' : text.replace(/^\[(.*)\]$/, '$1');
  if (isIP(address) === 0) {
    throw new InvalidArgumentError('Give an IP address of this machine, or 0.0.0.0 for all of them, and no port.');
  }
  return address;
}
