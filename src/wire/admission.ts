/** Which requests the server answers. Each function gives the refusal, or undefined for a request that may go on. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { certificateError, followsLink } from './envelope-links';
import { isWellFormedHost, LOOPBACK, namesThisMachine } from './hosts';
import { header, isRestCall, response, withHeader } from './http';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';

const NEEDS_TOKEN = 'This call needs the token that serve printed. Send it as "Authorization: Bearer TOKEN".';

const NEEDS_KEY = 'With --host, a call needs the token that serve printed. Give it to the SDK as AWS_ACCESS_KEY_ID.';
/** The access key ID in a signature, whether that is in a header or in a presigned URL. */
const ACCESS_KEY = /Credential=([\w.~-]+)/;

/** A server that other machines or containers may call, by any name. */
export interface Exposure {
  /** The address to listen on. */
  readonly host: string;
  /** What a caller must know. */
  readonly token: string;
}

export function hostRefusal(request: ApiRequest, exposure: Exposure | undefined): AwsError | undefined {
  const host = header(request, 'host');
  if (exposure) return isWellFormedHost(host) ? undefined : denied('The Host header is not a host and a port.');
  // A web page can reach us by pointing its own host name at 127.0.0.1.
  if (namesThisMachine(host)) return undefined;
  return denied(`The emulator answers only at ${LOOPBACK} or localhost, not at ${host}. Serve others with --host.`);
}

/** For a request that is meant for the emulator. */
export function awsRefusal(request: ApiRequest, exposure: Exposure | undefined): AwsError | undefined {
  const { method, headers } = request;
  // A browser names the origin of the page in every request but a GET or HEAD of that same origin.
  if (headers.origin !== undefined) {
    return denied('The emulator does not answer web pages: this request has an Origin header.');
  }
  if (followsLink(request)) return undefined;
  if (method === 'POST' || isRestCall(request)) return keyRefusal(request, exposure);
  const message = `${method} requests are not emulated, unless an AWS SDK has signed them.`;
  return certificateError(request) ?? new AwsError('NotEmulated', message);
}

/** No SDK would send a token of ours, but each sends its access key ID. */
function keyRefusal(request: ApiRequest, exposure: Exposure | undefined): AwsError | undefined {
  if (!exposure) return undefined;
  const given = ACCESS_KEY.exec(header(request, 'authorization') || request.url)?.[1] ?? '';
  return isToken(given, exposure) ? undefined : denied(NEEDS_KEY);
}

/** For a call of the control API, or for the queues' labels. */
export function tokenRefusal(request: ApiRequest, exposure: Exposure | undefined): ApiResponse | undefined {
  if (!exposure) return undefined;
  const given = /^Bearer +(.*)$/i.exec(header(request, 'authorization'))?.[1] ?? '';
  if (isToken(given, exposure)) return undefined;
  const refusal = response(401, 'application/json', `${JSON.stringify({ error: NEEDS_TOKEN })}\n`);
  return withHeader(refusal, 'www-authenticate', 'Bearer');
}

/** Digests have one length, so the time taken tells nothing of the token. */
function isToken(given: string, { token }: Exposure): boolean {
  return timingSafeEqual(digest(given), digest(token));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function denied(message: string): AwsError {
  return new AwsError('AccessDenied', message);
}
