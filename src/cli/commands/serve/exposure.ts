/** What `--host` needs: the token, and the words for an address that cannot be used. */
import { randomBytes } from 'node:crypto';
import { ServeOptions } from './options';
import { InputError } from '../../../aws/errors';
import { printable } from '../../../common/text';
import type { Exposure } from '../../../wire/admission';

const TOKEN_VARIABLE = 'CDK_SAFE_QUEUES_TOKEN';
/** These stay as they are in a header and in a URL. */
const TOKEN = /^[\w.~-]+$/;
const TOKEN_BYTES = 24;

/** Undefined without `--host`. */
export function exposureOf({ host }: ServeOptions): Exposure | undefined {
  if (host === undefined) return undefined;
  const token = process.env[TOKEN_VARIABLE] || randomBytes(TOKEN_BYTES).toString('hex');
  if (!TOKEN.test(token)) throw new InputError(`${TOKEN_VARIABLE} may hold only letters, digits and . _ ~ -`);
  return { host, token };
}

export function explainListenError(error: NodeJS.ErrnoException, { host, port }: ServeOptions): never {
  const isAboutPort = error.syscall === 'listen' && (error.code === 'EADDRINUSE' || error.code === 'EACCES');
  if (isAboutPort) {
    const problem = error.code === 'EACCES' ? 'not open to this user' : 'in use';
    throw new InputError(`port ${port} is ${problem}. Choose another with --port, or --port 0 for any free one.`);
  }
  if (host === undefined || error.syscall !== 'listen') throw error;
  throw new InputError(
    `${printable(host)} is not an address of this machine. In a container, give --host 0.0.0.0 for all of them.`,
  );
}
