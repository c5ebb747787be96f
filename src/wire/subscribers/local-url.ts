import { describePlaceholders } from '../../aws/unknown';
import { isOwnPort } from '../own-ports';

/** `URL` has already brought every spelling of an address into one of these forms. */
const THIS_MACHINE = /^(127(\.\d+){3}|\[::1\]|([\w.-]+\.)?localhost)$/;
const DEFAULT_PORTS = new Map([
  ['http:', 80],
  ['https:', 443],
]);

/**
 * The URL, if it is one that `serve` may post to: on this machine, and not at a port of ours.
 * The text alone decides. No name is looked up, since DNS could give another answer later.
 */
export function localUrl(text: string): URL | undefined {
  const isKnown = describePlaceholders(text) === text;
  if (!isKnown || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  const defaultPort = DEFAULT_PORTS.get(url.protocol);
  if (defaultPort === undefined || !THIS_MACHINE.test(url.hostname)) return undefined;
  return isOwnPort(Number(url.port || defaultPort)) ? undefined : url;
}
