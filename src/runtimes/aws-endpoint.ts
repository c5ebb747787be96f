import { randomBytes } from 'node:crypto';
import { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers';
import { Activity } from './activity';
import { CALLER_HEADER } from './bootstrap/messages';
import { listenOnLoopback, LoopbackServer } from './loopback';
import { asAimed } from './redirected-call';
import { Timekeeper } from './timekeeper';
import { CallOptions } from '../actions';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse, credentialScope } from '../aws/http';
import { Emulator, EmulatorEvent } from '../emulator';
import { errorResponse, handleRequest, waitsForClock } from '../wire/handle-request';
import { header } from '../wire/http';

const KEY_PREFIX = 'ASIALOCAL';
const ACCESS_KEY = new RegExp(`${KEY_PREFIX}[\\dA-F]{16}`);
const UNKNOWN_KEY = 'This endpoint answers only calls that are signed with the credentials in the environment.';
/** The events at which a call that waits on the clock is answered. */
const ANSWERING_EVENTS = new Set<EmulatorEvent['type']>(['received', 'empty-receive', 'completed']);

/** A process that calls AWS. */
export interface AwsClient {
  /** Who it is at this moment. */
  identity(): CallOptions;
  /** Told when one of its calls starts to wait on the emulator's clock, and when that call has its answer. */
  waitsForClock?(isWaiting: boolean): void;
}

export interface AwsEndpointOptions {
  /** Told of a fault of ours. The call gets a 500. */
  readonly onFault?: (error: unknown) => void;
}

/** Where children call AWS. Each has an access key of its own, which says who calls. */
export class AwsEndpoint {
  /** The client whose call to Lambda is being answered at this moment. */
  public invoker?: AwsClient;
  private readonly clients = new Map<string, AwsClient>();
  private listening?: Promise<LoopbackServer>;
  private url?: string;

  constructor(
    private readonly emulator: Emulator,
    private readonly timekeeper: Timekeeper,
    private readonly activity: Activity,
    private readonly options: AwsEndpointOptions,
  ) {}

  /** Starts to listen, unless it does already, and gives its URL. */
  public async open(): Promise<string> {
    this.listening ??= listenOnLoopback(({ method, url, headers }, body, outgoing) => {
      const request = { method: method!, url: url!, headers, body: body ?? '' };
      if (body) void this.answer(request, outgoing);
      else send(outgoing, errorResponse(request, new AwsError('RequestEntityTooLarge', 'The request is too large.')));
    });
    return (this.url ??= `http://${(await this.listening).host}`);
  }

  /** Gives the client its access key. */
  public admit(client: AwsClient): string {
    const key = KEY_PREFIX + randomBytes(8).toString('hex').toUpperCase();
    this.clients.set(key, client);
    return key;
  }

  public dismiss(key: string): void {
    this.clients.delete(key);
  }

  public async close(): Promise<void> {
    (await this.listening)?.close();
  }

  private async answer(request: ApiRequest, outgoing: ServerResponse): Promise<void> {
    // A presigned URL has the key in its query.
    const key = ACCESS_KEY.exec(header(request, CALLER_HEADER) || header(request, 'authorization') || request.url)?.[0];
    const client = this.clients.get(key ?? '');
    if (!client) return send(outgoing, errorResponse(request, new AwsError('AccessDenied', UNKNOWN_KEY)));
    const hangUp = new AbortController();
    outgoing.once('close', () => outgoing.writableEnded || hangUp.abort());
    try {
      send(outgoing, await this.call(asAimed(request, this.timekeeper.endpoint), client, hangUp.signal));
    } catch (error) {
      if (hangUp.signal.aborted) return;
      this.options.onFault?.(error);
      send(outgoing, errorResponse(request, new AwsError('InternalFailure', `The emulator failed: ${error}`)));
    }
  }

  private call(request: ApiRequest, client: AwsClient, signal: AbortSignal): ApiResponse | Promise<ApiResponse> {
    const service = credentialScope(header(request, 'authorization'))?.service;
    const options = { ...client.identity(), endpoint: this.url, signal };
    return this.timekeeper.change(() => {
      this.invoker = service === 'lambda' ? client : undefined;
      try {
        const reply = handleRequest(this.emulator, request, options);
        if (!(reply instanceof Promise)) return reply;
        const answered = waitsForClock(reply) ? this.whileClockMoves(reply, client) : reply;
        // A call that ends later may have set timers, as an upload does.
        return answered.finally(() => this.timekeeper.change(() => {}));
      } finally {
        this.invoker = undefined;
      }
    });
  }

  /** The answer comes in the middle of the clock's run, which must pause there until the client has heard of it. */
  private whileClockMoves(reply: Promise<ApiResponse>, client: AwsClient): Promise<ApiResponse> {
    const { activity } = this;
    if (!client.waitsForClock) return reply;
    const stopListening = this.emulator.listen((event) => {
      if (!ANSWERING_EVENTS.has(event.type)) return;
      activity.set(event, true);
      setImmediate(() => activity.set(event, false));
    });
    client.waitsForClock(true);
    return reply.finally(() => {
      stopListening();
      client.waitsForClock!(false);
    });
  }
}

function send(outgoing: ServerResponse, { status, headers, body }: ApiResponse): void {
  outgoing.writeHead(status, headers).end(body);
}
