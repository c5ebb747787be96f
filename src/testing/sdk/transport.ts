import { TestWideEndpoint } from './test-wide-endpoint';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { Driver, Execution, ExecutionHost } from '../../driver';
import { Emulator } from '../../emulator';

/** What a call takes when it repeats one that changed nothing, so that a tight polling loop cannot stop the clock. */
const REPEAT_LATENCY_MS = { sqs: 100, others: 5 };
/** The key of an execution's calls since one of them last changed something. */
const UNCHANGING_CALLS = Symbol('calls that changed nothing');

/** A driver whose handlers reach this emulator with the clients that they make for themselves. */
export function driverFor(emulator: Emulator, ioLimit: number | undefined): Driver {
  const testWide = new TestWideEndpoint(emulator);
  return new Driver(emulator, {
    ioLimit,
    transport: (call, execution, signal) =>
      testWide.mayGiveWay(call)
        ? testWide.route(call).then((routed) => callFromExecution(emulator, routed, execution, signal))
        : callFromExecution(emulator, call, execution, signal),
  });
}

async function callFromExecution(
  emulator: Emulator,
  call: ApiRequest,
  execution: Execution,
  signal: AbortSignal | undefined,
): Promise<ApiResponse> {
  if (execution.ended) return neverSettles();
  const { caller, hops, label, invocation } = execution.definition;
  const unchanging = (execution.values.get(UNCHANGING_CALLS) as Set<string> | undefined) ?? new Set();
  execution.values.set(UNCHANGING_CALLS, unchanging);
  const target = String(call.headers['x-amz-target']);
  const key = `${target} ${call.url} ${call.method === 'POST' ? call.body : call.method}`;
  const latency = target.startsWith('AmazonSQS') ? REPEAT_LATENCY_MS.sqs : REPEAT_LATENCY_MS.others;
  if (unchanging.has(key)) await new Promise<void>((resolve) => execution.after(latency, resolve));
  unchanging.add(key);

  const hangUp = new AbortController();
  const abandoned = signal ? AbortSignal.any([signal, hangUp.signal]) : hangUp.signal;
  const stopListening = emulator.listen(({ type }) => {
    if (type !== 'empty-receive' && type !== 'call-failed') unchanging.clear();
  });
  const { handleRequest, waitsForClock } = protocols();
  const reply = handleRequest(emulator, call, { caller, label, invocation, lineage: { hops }, signal: abandoned });
  stopListening();
  if (!(reply instanceof Promise)) return reply;

  if (!waitsForClock(reply)) return reply.then((later) => (execution.ended ? neverSettles() : later));

  unchanging.clear();
  const endWait = execution.beginWait(() => hangUp.abort());
  return whenAnswered(execution.host, reply)
    .finally(endWait)
    .catch((error) => (execution.ended ? neverSettles() : Promise.reject(error)));
}

/** A long poll or an invocation is answered in the middle of the clock's run, which must pause there for the caller. */
export function whenAnswered(driver: ExecutionHost, reply: Promise<ApiResponse>): Promise<ApiResponse> {
  return reply.finally(
    driver.world.listen(({ type }) => {
      if (type === 'received' || type === 'empty-receive' || type === 'completed') driver.yieldToCode();
    }),
  );
}

/** The AWS protocols load only for a test that uses the SDK. */
function protocols(): typeof import('../../wire/handle-request') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('../../wire/handle-request');
}

/** Code that has ended gets no answer, as in a frozen Lambda environment. */
function neverSettles(): Promise<never> {
  return new Promise(() => {});
}
