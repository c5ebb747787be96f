/** What the name by which a caller reached us says about that caller. Each function takes a `Host` header. */
import { AddressInfo } from 'node:net';

export const LOOPBACK = '127.0.0.1';

const THIS_MACHINE = /^(127\.0\.0\.1|([\w.-]+\.)?localhost|host\.docker\.internal)(:\d+)?$/i;
const WELL_FORMED = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;

/** A server that listens on every address is at these, for a caller on its own machine. */
const LOOPBACK_FOR = new Map([
  ['0.0.0.0', LOOPBACK],
  ['::', '::1'],
]);

export function namesThisMachine(host: string): boolean {
  return THIS_MACHINE.test(host);
}

/** The header goes into queue URLs, so it may hold nothing but a host and a port. */
export function isWellFormedHost(host: string): boolean {
  return WELL_FORMED.test(host);
}

/** The URL at which this machine reaches a server that listens there. */
export function endpointAt({ address, port }: Pick<AddressInfo, 'address' | 'port'>): string {
  const reachable = LOOPBACK_FOR.get(address) ?? address;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
