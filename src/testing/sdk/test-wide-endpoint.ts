import { connect } from 'node:net';
import { ApiRequest, credentialScope } from '../../aws/http';
import { hostOfUrl } from '../../common/sockets';
import { Emulator } from '../../emulator';
import { isEmulated, serviceSignedAs } from '../../emulator/services';
import { storesOf } from '../../stores';

/**
 * `AWS_ENDPOINT_URL` in the test's own environment. Some set-ups name a closed port, to keep every client from AWS,
 * and then the emulator answers what it can. Others name a database that the test fills, which then gets the calls.
 */
export class TestWideEndpoint {
  private readonly url = process.env.AWS_ENDPOINT_URL?.replace(/\/$/, '');
  private isOpen?: boolean;

  constructor(private readonly emulator: Emulator) {}

  /** Whether the call is aimed there, and the emulator could answer it too. */
  public mayGiveWay({ ownEndpoint, headers }: ApiRequest): boolean {
    if (ownEndpoint === undefined || ownEndpoint !== this.url) return false;
    const service = serviceSignedAs(credentialScope(String(headers.authorization))?.service ?? '');
    return isEmulated(service) || storesOf(this.emulator).forward !== undefined;
  }

  /** A test that says where to forward has made its choice. */
  public async route(call: ApiRequest): Promise<ApiRequest> {
    this.isOpen ??= !storesOf(this.emulator).forward && (await acceptsConnections(new URL(this.url!)));
    return this.isOpen ? call : { ...call, ownEndpoint: undefined };
  }
}

function acceptsConnections(url: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: hostOfUrl(url), port: Number(url.port || 80) }, () => socket.destroy());
    socket.on('error', () => {}).on('close', (hadError) => resolve(!hadError));
  });
}
