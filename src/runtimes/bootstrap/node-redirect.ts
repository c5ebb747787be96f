import type { ClientRequest, RequestOptions } from 'node:http';
import Module from 'node:module';
import { AIMED_AT_HEADER, CALLER_HEADER, NodeStart } from './messages';
import { isAwsApi, isLoopback } from '../../aws/hosts';

const HTTP_MODULE = /^(node:)?https?$/;
const SIGNATURE = /^AWS4-HMAC-SHA256 /;

interface HttpModule {
  request: (options: RequestOptions, ...rest: unknown[]) => ClientRequest;
  readonly globalAgent: { readonly protocol: string; readonly defaultPort: number };
}

/**
 * Sends us the SDK calls that are aimed at AWS or at another local endpoint. Old SDKs ignore `AWS_ENDPOINT_URL`, and
 * the SQS client prefers the host in a queue's URL. Loading `https` is slow, so this waits until the code does so.
 */
export function keepSdkCallsLocal({ isModule }: NodeStart): void {
  if (isModule) return redirect();
  const { require: plainRequire } = Module.prototype;
  let isRedirected = false;
  Module.prototype.require = function (this: Module, id: string) {
    if (!isRedirected && HTTP_MODULE.test(id)) {
      isRedirected = true;
      redirect();
    }
    return plainRequire.call(this, id);
  };
}

function redirect(): void {
  const [http, https] = ['http', 'https'].map((id) => process.getBuiltinModule(id) as HttpModule);
  const { hostname, port } = new URL(process.env.AWS_ENDPOINT_URL!);
  const accessKey = process.env.AWS_ACCESS_KEY_ID!;
  const plainRequest = http.request;

  for (const protocol of [http, https]) {
    const { request, globalAgent } = protocol;
    protocol.request = (options, ...rest) => {
      const host = options.hostname ?? options.host ?? '';
      const isForUs = host === hostname && String(options.port) === port;
      if (isForUs || !isStray(host, options)) return request(options, ...rest);
      const name = host.includes(':') ? `[${host}]` : host;
      const aimedAt = `${globalAgent.protocol}//${name}:${options.port || globalAgent.defaultPort}`;
      const headers = { ...options.headers, [AIMED_AT_HEADER]: aimedAt, [CALLER_HEADER]: accessKey };
      const toUs = { protocol: 'http:', host: hostname, hostname, port, agent: undefined, headers };
      return plainRequest({ ...options, ...toUs }, ...rest);
    };
  }
  Module.syncBuiltinESMExports();
}

function isStray(host: string, { headers }: RequestOptions): boolean {
  const isSigned = Object.values(headers ?? {}).some((value) => SIGNATURE.test(String(value)));
  return isSigned && (isAwsApi(host) || isLoopback(host));
}
