import { requireClient, reroute } from './client';
import { whenAnswered } from './transport';
import { homeOf } from '../../actions/context';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { SQS } from '../../aws/limits';
import { currentExecution, Driver, regionOf } from '../../driver';
import { Emulator } from '../../emulator';
import { handleRequest, waitsForClock } from '../../wire/handle-request';
import { requestHandler, Responder } from '../../wire/request-handler';
import { SdkClient } from '../api/emulation';

/** By the SDK's id of each common service that does not sign with that id. */
const SIGNING_NAMES = new Map([
  ['CloudWatch', 'monitoring'],
  ['CloudWatch Logs', 'logs'],
  ['EventBridge', 'events'],
  ['SESv2', 'ses'],
  ['SFN', 'states'],
]);

interface ClientConfig {
  readonly serviceId?: string;
  region(): Promise<string>;
}

/** The clients that a test attached to one emulator. */
export class AttachedClients {
  private waitingPolls = 0;
  /** Runs the clock while any poll waits. */
  private advancing?: Promise<void>;

  constructor(
    private readonly emulator: Emulator,
    private readonly driver: Driver,
  ) {}

  public attach(client: SdkClient): void {
    requireClient(client);
    const { serviceId = 'unknown' } = client.config as ClientConfig;
    const region = this.regionOf(client);
    // The emulator reads the Region and the service from where a signature has them.
    const service = SIGNING_NAMES.get(serviceId) ?? serviceId.toLowerCase().replaceAll(' ', '');
    const authorization = region.then((name) => `Credential=emulated/20300101/${name}/${service}/aws4_request`);
    const answer: Responder = async (call, signal) =>
      this.answer({ ...call, headers: { ...call.headers, authorization: await authorization } }, signal);
    reroute(client, requestHandler(answer), () => region);
  }

  /** The client's own Region counts only if the templates span several, since it may be a developer's default. */
  private async regionOf(client: SdkClient): Promise<string> {
    const { topology } = this.emulator;
    const regions = new Set([...topology.all('queue'), ...topology.all('topic')].map(({ arn }) => regionOf(arn)));
    const own = regions.size > 1 ? await (client.config as ClientConfig).region().catch(() => '') : '';
    return regions.has(own) ? own : homeOf(topology).region;
  }

  /** In a handler, any client acts as that handler, on that handler's emulator. */
  private answer(call: ApiRequest, signal: AbortSignal | undefined): ApiResponse | Promise<ApiResponse> {
    const execution = currentExecution();
    if (execution) return execution.host.callAws(execution, call, signal);
    const reply = handleRequest(this.emulator, call, { signal });
    return reply instanceof Promise && waitsForClock(reply) ? this.advanceUntilAnswered(reply) : reply;
  }

  /** The test cannot advance the clock while it awaits a long poll or an invocation, so that call does. */
  private advanceUntilAnswered(poll: Promise<ApiResponse>): Promise<ApiResponse> {
    this.waitingPolls++;
    const reply = whenAnswered(this.driver, poll).finally(() => this.waitingPolls--);
    this.advancing ??= this.advanceWhilePollsWait();
    return Promise.race([reply, this.advancing.then(() => reply)]);
  }

  private async advanceWhilePollsWait(): Promise<void> {
    const { driver } = this;
    try {
      while (this.waitingPolls > 0) {
        await driver.advance(SQS.receiveWaitTime.max, () => this.waitingPolls === 0 || driver.advancing > 1);
      }
    } finally {
      this.advancing = undefined;
    }
  }
}
