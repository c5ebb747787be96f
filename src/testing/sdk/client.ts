import { InputError } from '../../aws/errors';
import { SdkRequestHandler } from '../../wire/request-handler';
import { SdkClient } from '../api/emulation';

/**
 * Middleware that only a network needs, and that takes most of a call's time.
 * Serialisers, checksums and the user's own middleware stay.
 */
const NETWORK_MIDDLEWARE = [
  'httpSigningMiddleware',
  'httpAuthSchemeMiddleware',
  'awsAuthMiddleware',
  'retryMiddleware',
  'getUserAgentMiddleware',
  'contentLengthMiddleware',
  'hostHeaderMiddleware',
  'queueUrlMiddleware',
];
const STACK_CHANGES = ['add', 'addRelativeTo', 'use', 'remove', 'removeByTag'];
const ENDPOINT = { url: new URL('http://127.0.0.1') };

const prepared = new WeakSet<SdkClient>();

export function requireClient(client: SdkClient): void {
  if (typeof client?.middlewareStack?.remove !== 'function') {
    throw new InputError('attach takes an AWS SDK v3 client, such as new SQSClient({}).');
  }
}

/** Makes the client hand every request to this handler, unsigned. It then needs no credentials or configuration. */
export function reroute(client: SdkClient, requestHandler: SdkRequestHandler, region: () => Promise<string>): void {
  client.destroy();
  Object.assign(client.config, {
    requestHandler,
    region,
    endpointProvider: ({ Bucket }: { Bucket?: string }) => (Bucket ? { url: new URL(Bucket, ENDPOINT.url) } : ENDPOINT),
    isCustomEndpoint: false,
    ignoreConfiguredEndpointUrls: true,
    useFipsEndpoint: async () => false,
    useDualstackEndpoint: async () => false,
    cacheMiddleware: true,
  });
  if (prepared.has(client)) return;
  prepared.add(client);
  // S3's client warns of an upload that has no length.
  const kept = (client.config as { serviceId?: string }).serviceId === 'S3' ? 'contentLengthMiddleware' : undefined;
  for (const name of NETWORK_MIDDLEWARE) if (name !== kept) client.middlewareStack.remove(name);
  forgetCacheOnChange(client);
}

/** Without this, middleware added after the first call would be ignored. `destroy` empties the SDK's cache. */
function forgetCacheOnChange(client: SdkClient): void {
  const stack = client.middlewareStack as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const method of STACK_CHANGES) {
    const change = stack[method];
    stack[method] = (...args) => {
      client.destroy();
      return change(...args);
    };
  }
}
