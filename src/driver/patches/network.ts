import { Agent, ClientRequest, RequestOptions } from 'node:http';
import { isIPv6, Socket } from 'node:net';
import { MemorySocket } from './memory-socket';
import { AnyFunction, patch, patchInExecution } from './patch';
import { isAws, isLoopback } from '../../aws/hosts';
import { credentialScope } from '../../aws/http';
import { hostOfConnectCall } from '../../common/sockets';
import { MESSAGING_SERVICES } from '../../emulator/services';
import { currentExecution } from '../current-execution';
import { Execution } from '../execution';
import { processWide } from '../process-wide';
import { unsupportedNode } from '../unsupported-node';

/**
 * The `Object.prototype` of each test file that may not reach AWS. Jest's files share `node:http` but each has its own
 * `Object`, so the prototype of a request's headers tells which file made it.
 */
const guardedTestFiles = processWide('guarded-test-files', () => new WeakSet<object>());

/** Refuses the SDK calls to AWS that this test file makes outside any execution. Other test files are left alone. */
export function guardThisTestFile(): void {
  guardedTestFiles.add(Object.prototype);
}

/**
 * Intercepts requests that are signed for AWS, whichever copy of whichever SDK makes them. Every request of `node:http`
 * and `node:https` asks its agent's `addRequest` for a socket, although Node does not document that method.
 */
export function patchHttpAgent(): void {
  if (!('addRequest' in Agent.prototype)) throw unsupportedNode('it cannot keep SDK calls from reaching AWS');
  patch<AnyFunction>(Agent.prototype, 'addRequest', {
    apply: (addRequest, agent, args: [ClientRequest, RequestOptions?]) =>
      intercept(...args) ? undefined : Reflect.apply(addRequest, agent, args),
  });
}

/** Refuses an execution's connections to AWS that go through no agent, such as those of `fetch` and HTTP/2. */
export function patchSockets(): void {
  patchInExecution<unknown[], Socket>(Socket.prototype, 'connect', function (execution, args, callOriginal) {
    const host = hostOfConnectCall(args);
    if (!isAws(host)) return callOriginal();
    const error = forbid(execution, host);
    // A real socket reports a failure only after `connect` has returned.
    void Promise.resolve().then(() => this.destroy(error));
    return Object.assign(this, { connecting: true });
  });
}

/** Returns whether it has dealt with the request, which must then stay off the network. */
function intercept(request: ClientRequest, options?: RequestOptions): boolean {
  const service = credentialScope(String(request.getHeader('authorization')))?.service;
  if (service === undefined) return false;
  const execution = currentExecution();
  return execution
    ? interceptInExecution(request, service, execution, options?.port)
    : interceptInTest(request, service, options);
}

/**
 * Every call goes to the emulator, from memory. One that its client aimed at a local endpoint is passed on to that once
 * the role allows it, unless it is for a messaging service.
 */
function interceptInExecution(request: ClientRequest, service: string, execution: Execution, port: unknown): boolean {
  // The request gets no socket, so the call never completes.
  if (execution.ended) return true;
  const ownEndpoint = ownEndpointOf(request, port, service);
  const socket = new MemorySocket(request, (call, signal) =>
    execution.host.callAws(execution, { ...call, ownEndpoint }, signal),
  );
  request.onSocket(socket as unknown as Socket);
  return true;
}

function ownEndpointOf({ protocol, host }: ClientRequest, port: unknown, service: string): string | undefined {
  if (MESSAGING_SERVICES.includes(service) || !isLoopback(host)) return undefined;
  return `${protocol}//${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function interceptInTest(request: ClientRequest, service: string, { headers }: RequestOptions = {}): boolean {
  const isFromGuardedFile = headers && guardedTestFiles.has(Object.getPrototypeOf(headers));
  if (!isFromGuardedFile || !isAws(request.host)) return false;
  const message =
    `A file that imports cdk-safe-queues/testing may not reach AWS, but this one calls ${service}. ` +
    "Pass the client to attach(), or give handle() a { load } if a handler's module calls as it is imported. " +
    'A test of real AWS needs a file of its own.';
  failRequest(request, notEmulatedError(message));
  return true;
}

/** This is how an agent tells a request that it could not connect. */
function failRequest(request: ClientRequest, error: Error): void {
  (request.onSocket as (socket: unknown, error: Error) => void)(undefined, error);
}

/** Gives the error for the call, and also records a caveat, because a handler may swallow the error. */
function forbid(execution: Execution, host: string): Error {
  const { label } = execution.definition;
  execution.host.world.addCaveat(label, { kind: 'host-not-emulated', host });
  const fix = 'Mock the call, or pass its client to attach().';
  return notEmulatedError(`${label} may not reach AWS from a test: it connects to ${host}. ${fix}`);
}

function notEmulatedError(message: string): Error {
  return Object.assign(new Error(message), { name: 'NotEmulated' });
}
