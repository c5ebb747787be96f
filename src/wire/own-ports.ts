import { AddressInfo, Server } from 'node:net';

const ports = new Set<number>();

/** Call this once a server of ours listens. Gives its address. */
export function claimPort(server: Server): AddressInfo {
  const address = server.address() as AddressInfo;
  ports.add(address.port);
  server.once('close', () => ports.delete(address.port));
  return address;
}

export function isOwnPort(port: number): boolean {
  return ports.has(port);
}
