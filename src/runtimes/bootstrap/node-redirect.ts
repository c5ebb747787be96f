import type { ClientRequest, RequestOptions } from 'node:http';
import Module from 'node:module';
import { NodeStart } from './messages';

const HTTP_MODULE = /^(node:)?https?$/;
const AWS_HOST = /\.(amazonaws\.com(\.cn)?|api\.aws)$/;

type Request = (options: RequestOptions, ...rest: unknown[]) => ClientRequest;

/**
 * The SDK's SQS client prefers the host in a queue's URL to its endpoint, and code often builds such a URL itself.
 * This sends those calls to our endpoint. Loading `https` is slow, so it waits until the code does so.
 */
export function keepSdkCallsLocal({ isModule, servedHost }: NodeStart): void {
  if (isModule) return redirect(servedHost);
  const { require: plainRequire } = Module.prototype;
  let isRedirected = false;
  Module.prototype.require = function (this: Module, id: string) {
    if (!isRedirected && HTTP_MODULE.test(id)) {
      isRedirected = true;
      redirect(servedHost);
    }
    return plainRequire.call(this, id);
  };
}

function redirect(servedHost: string | undefined): void {
  const [http, https] = ['http', 'https'].map((id) => process.getBuiltinModule(id) as { request: Request });
  const { hostname, port } = new URL(process.env.AWS_ENDPOINT_URL!);
  const accessKey = process.env.AWS_ACCESS_KEY_ID!;
  const plainRequest = http.request;

  const isStray = (options: RequestOptions): boolean => {
    const host = options.hostname ?? options.host ?? '';
    const isElsewhere = AWS_HOST.test(host) || `${host}:${options.port}` === servedHost;
    return isElsewhere && Object.values(options.headers ?? {}).some((value) => String(value).includes(accessKey));
  };
  for (const protocol of [http, https]) {
    const { request } = protocol;
    protocol.request = (options, ...rest) =>
      isStray(options)
        ? plainRequest({ ...options, protocol: 'http:', host: hostname, hostname, port, agent: undefined }, ...rest)
        : request(options, ...rest);
  }
  Module.syncBuiltinESMExports();
}
