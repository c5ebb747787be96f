import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { parseArn } from '../aws/arn';
import { AwsError, InputError } from '../aws/errors';
import { isAws } from '../aws/hosts';
import { ApiRequest, ApiResponse } from '../aws/http';
import { JsonObject } from '../common/json';
import { hostOfUrl } from '../common/sockets';
import { Bucket, Table } from '../topology/storage';

const SILENCE_LIMIT_MS = 60_000;
const REDIRECTS = [301, 302, 303, 307, 308];
/** These belong to one connection, or carry the caller's credentials. */
const UNFORWARDED_HEADERS =
  /^(host|connection|keep-alive|transfer-encoding|expect|authorization|x-amz-security-token)$/;
const VERSIONING_ENABLED = '<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>';

/** A local emulator, such as moto, that answers what we do not. */
export class ForwardTarget {
  private readonly url: URL;
  /** The creation of each table and bucket, by what it was created from. */
  private readonly creations = new Map<string, Promise<void>>();

  /** Throws `InputError` for anything but the plain URL of a host that is not AWS's. */
  constructor(written: string) {
    const url = URL.canParse(written) ? new URL(written) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
      throw new InputError('the URL to forward to needs a scheme, a host and no path, as in http://127.0.0.1:5000.');
    }
    if (isAws(hostOfUrl(url))) {
      throw new InputError(`${url.hostname} is AWS. Forward only to a local emulator, such as http://127.0.0.1:5000.`);
    }
    this.url = url;
  }

  public get origin(): string {
    return this.url.origin;
  }

  /** Sends the request with made-up credentials. Rejects with an `AwsError` if there is no answer to pass on. */
  public send(request: ApiRequest, service: string, region: string): Promise<ApiResponse> {
    const credential = `Credential=emulated/20300101/${region}/${service}/aws4_request`;
    const headers = {
      'x-amz-date': '20300101T000000Z',
      ...forwardable(request.headers),
      authorization: `AWS4-HMAC-SHA256 ${credential}, SignedHeaders=host, Signature=${'0'.repeat(64)}`,
      host: this.url.host,
    };
    return this.sendAsSigned({ ...request, headers });
  }

  /** Sends the request with the headers that it has. */
  public async sendAsSigned(request: ApiRequest, signal?: AbortSignal): Promise<ApiResponse> {
    const { 'transfer-encoding': _chunking, expect: _expectation, ...others } = request.headers;
    const headers = { ...others, 'content-length': String(Buffer.byteLength(request.body)) };
    const response = await this.exchange({ ...request, headers }, signal).catch((error: NodeJS.ErrnoException) => {
      throw this.failure(`did not answer (${error.code ?? error.message}). Start the emulator there.`);
    });
    // An SDK would follow it, to wherever it leads.
    if (REDIRECTS.includes(response.status)) throw this.failure('answered with a redirect, which is not followed.');
    return response;
  }

  /** A table that is there already is left as it is, with its items. */
  public createTable({ arn, name, definition }: Table): Promise<void> {
    return this.createOnce(JSON.stringify([arn, definition]), async () => {
      const request = dynamoDbRequest('CreateTable', definition);
      this.requireCreated(
        `table ${name}`,
        await this.send(request, 'dynamodb', parseArn(arn)!.region),
        /ResourceInUse/,
      );
    });
  }

  public createBucket({ name, isVersioned }: Bucket): Promise<void> {
    const put = async (query: string, body: string): Promise<void> => {
      const headers = { 'content-type': 'application/xml' };
      const request = { method: 'PUT', url: `/${encodeURIComponent(name)}${query}`, headers, body };
      // Only in this Region does a new bucket need no location.
      this.requireCreated(`bucket ${name}`, await this.send(request, 's3', 'us-east-1'), /BucketAlready/);
    };
    return this.createOnce(`${name} ${isVersioned}`, async () => {
      await put('', '');
      if (isVersioned) await put('?versioning', VERSIONING_ENABLED);
    });
  }

  /** A creation that failed is tried again at the next call. */
  private createOnce(key: string, create: () => Promise<void>): Promise<void> {
    if (!this.creations.has(key)) {
      const creation = create();
      creation.catch(() => this.creations.delete(key));
      this.creations.set(key, creation);
    }
    return this.creations.get(key)!;
  }

  private requireCreated(what: string, { status, body }: ApiResponse, alreadyExists: RegExp): void {
    if (status < 300 || alreadyExists.test(String(body))) return;
    throw this.failure(`could not create the ${what}: ${status} ${String(body).slice(0, 300)}`);
  }

  private failure(problem: string): AwsError {
    return new AwsError('ForwardingFailed', `${this.origin}, to which calls are forwarded, ${problem}`);
  }

  /** It takes no agent, so it passes by a test's interception of SDK calls, and leaves no socket open. */
  private exchange({ method, url: path, headers, body }: ApiRequest, signal?: AbortSignal): Promise<ApiResponse> {
    const options = { method, path, headers, signal, createConnection: () => this.connect() };
    return new Promise((resolve, reject) => {
      const outgoing = process.getBuiltinModule('node:http').request(options, (incoming) => {
        readResponse(incoming).then(resolve, reject);
      });
      outgoing.setTimeout(SILENCE_LIMIT_MS, () => outgoing.destroy(new Error('silent for a minute')));
      outgoing.on('error', reject).end(body);
    });
  }

  private connect(): Socket {
    const { url } = this;
    const host = hostOfUrl(url);
    return url.protocol === 'https:'
      ? process.getBuiltinModule('node:tls').connect({ host, port: Number(url.port || 443) })
      : process.getBuiltinModule('node:net').connect({ host, port: Number(url.port || 80) });
  }
}

function dynamoDbRequest(action: string, input: JsonObject): ApiRequest {
  const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `DynamoDB_20120810.${action}` };
  return { method: 'POST', url: '/', headers, body: JSON.stringify(input) };
}

async function readResponse(incoming: IncomingMessage): Promise<ApiResponse> {
  const body = Buffer.concat(await incoming.toArray());
  const headers = { 'content-length': String(body.length), ...forwardable(incoming.headers) };
  return { status: incoming.statusCode!, headers, body };
}

function forwardable(headers: ApiRequest['headers']): Record<string, string> {
  const kept = Object.entries(headers).filter(
    ([name, value]) => value !== undefined && !UNFORWARDED_HEADERS.test(name),
  );
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
