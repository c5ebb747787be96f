import { Agent, ClientRequest, RequestOptions } from 'node:http';
import { Socket } from 'node:net';
import { MemorySocket } from './memory-socket';
import { AnyFunction, patch, patchInExecution } from './patch';
import { Cause } from '../../aws/cause';
import { isAws, isLoopback } from '../../aws/hosts';
import { credentialScope } from '../../aws/http';
import { isEmulated } from '../../emulator/services';
import { currentExecution } from '../current-execution';
import { Execution } from '../execution';
import { processWide } from '../process-wide';
import { unsupportedNode } from '../unsupported-node';

type ForbiddenCall = Extract<Cause, { kind: 'host-not-emulated' | 'service-not-emulated' }>;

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
    const fix = 'Mock the call, or pass its SQS, SNS or EventBridge client to attach().';
    const error = forbid(execution, { kind: 'host-not-emulated', host }, fix);
    // A real socket reports a failure only after `connect` has returned.
    void Promise.resolve().then(() => this.destroy(error));
    return Object.assign(this, { connecting: true });
  });
}

/** `connect` takes an object of options, or a port and a host. Node's own callers wrap either in an array. */
function hostOfConnectCall(args: unknown[]): string {
  const [first, second] = args.flat() as [{ host?: string } | number, unknown];
  return String(typeof first === 'object' ? first?.host : second);
}

/** Returns whether it has dealt with the request, which must then stay off the network. */
function intercept(request: ClientRequest, options?: RequestOptions): boolean {
  const service = credentialScope(String(request.getHeader('authorization')))?.service;
  if (service === undefined) return false;
  const execution = currentExecution();
  return execution ? interceptInExecution(request, service, execution) : interceptInTest(request, service, options);
}

/** A call to an emulated service is answered from memory. One to another service may go to loopback only. */
function interceptInExecution(request: ClientRequest, service: string, execution: Execution): boolean {
  // The request gets no socket, so the call never completes.
  if (execution.ended) return true;
  if (isEmulated(service)) {
    const socket = new MemorySocket(request, (call, signal) => execution.host.callAws(execution, call, signal));
    request.onSocket(socket as unknown as Socket);
    return true;
  }
  if (isLoopback(request.host)) return false;
  const fix = 'Mock the client, or give it a local endpoint such as http://127.0.0.1:8000.';
  failRequest(request, forbid(execution, { kind: 'service-not-emulated', service }, fix));
  return true;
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
function forbid({ host, definition: { label } }: Execution, call: ForbiddenCall, fix: string): Error {
  host.world.addCaveat(label, call);
  const what = 'host' in call ? `it connects to ${call.host}` : `it calls ${call.service}, which is not emulated`;
  return notEmulatedError(`${label} may not reach AWS from a test: ${what}. ${fix}`);
}

function notEmulatedError(message: string): Error {
  return Object.assign(new Error(message), { name: 'NotEmulated' });
}
