import { setTimeout as sleep } from 'node:timers/promises';
import {
  CallError,
  isAccessDenied,
  isThrottling,
  noCredentials,
  RetryReason,
  retryReason,
  SqsFailure,
} from './call-error';
import { InputError } from '../../aws/errors';
import { Counter } from '../../common/counter';
import { printable } from '../../common/text';
import type { ConnectionOptions, RegionalClient, SdkAction, SdkInput, SdkOutput } from '../sdk';

/** With the pauses below, these attempts last about 5 s for a failure, and 15 s for throttling. */
const MAX_ATTEMPTS: Readonly<Record<RetryReason, number>> = {
  throttled: 35,
  'failed-call': 14,
  'failed-entry': 14,
};
/** Attempts that each wait for a timeout would otherwise go on for minutes, in silence. */
const GIVE_UP_AFTER_MS = 40_000;
const FIRST_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = 1000;

type BatchAction = 'SendMessageBatch' | 'DeleteMessageBatch' | 'ChangeMessageVisibilityBatch';
type BatchEntry<A extends BatchAction> = Omit<NonNullable<SdkInput<A>['Entries']>[number], 'Id'>;

interface BatchReply {
  readonly Successful?: readonly { Id?: string; MessageId?: string }[];
  readonly Failed?: readonly { Id?: string; Code?: string; Message?: string; SenderFault?: boolean }[];
}

interface CallOptions {
  /** Limits the attempts after a failure, which may have taken effect. A throttled call did nothing, and is retried. */
  readonly maxAttempts?: number;
}

/** The queue, or other resource, that a call is about. Its Region picks the client, and its name goes into errors. */
export interface QueueAddress {
  readonly name: string;
  readonly region: string;
}

/** Is told the final outcome of each entry of a batch, once. */
export interface BatchListener<T> {
  confirmed(item: T, messageId?: string): void;
  refused(item: T, reason: string): void;
}

/** Makes calls to SQS, and to the services that tell what is deployed, in any Region. It retries them. */
export class SqsConnection {
  public readonly retries = new Counter<RetryReason>();
  private readonly clientsByRegion = new Map<string | undefined, Promise<RegionalClient>>();

  constructor(private readonly options: ConnectionOptions) {
    if (options.endpointUrl !== undefined) refuseUnlessHttpUrl(options.endpointUrl);
  }

  /** Without a Region, it gives the client for the configured one. */
  public client(region = this.options.region): Promise<RegionalClient> {
    const client = this.clientsByRegion.get(region) ?? connect({ ...this.options, region });
    this.clientsByRegion.set(region, client);
    return client;
  }

  /** Throws a `CallError` once the call has failed for good. */
  public async call<A extends SdkAction>(
    action: A,
    queue: QueueAddress,
    input: SdkInput<A>,
    { maxAttempts = MAX_ATTEMPTS['failed-call'] }: CallOptions = {},
  ): Promise<SdkOutput<A>> {
    const allowedAttempts = { ...MAX_ATTEMPTS, 'failed-call': maxAttempts };
    const client = await this.client(queue.region);
    const deadline = Date.now() + GIVE_UP_AFTER_MS;
    for (let attempt = 1; ; attempt++) {
      try {
        return await client.send(action, input);
      } catch (error) {
        const reason = retryReason(error as SqsFailure);
        if (!reason || attempt >= allowedAttempts[reason] || Date.now() > deadline) {
          throw new CallError(action, queue.name, error as SqsFailure);
        }
        await this.backOff(reason, attempt);
      }
    }
  }

  /** An entry is confirmed only when a reply lists it as successful. The rest are retried, unless they are at fault. */
  public async batch<A extends BatchAction, T>(
    action: A,
    queue: QueueAddress & { url: string },
    items: readonly T[],
    toEntry: (item: T) => BatchEntry<A>,
    listener: BatchListener<T>,
  ): Promise<void> {
    let pending = items;
    for (let attempt = 1; pending.length > 0; attempt++) {
      const Entries = pending.map((item, index) => ({ ...toEntry(item), Id: String(index) }));
      const reply: BatchReply = await this.call(action, queue, { QueueUrl: queue.url, Entries } as SdkInput<A>);
      const isLastAttempt = attempt >= MAX_ATTEMPTS['failed-entry'];
      pending = reportFinalEntries(pending, reply, listener, isLastAttempt);

      const denied = reply.Failed?.find(({ Code = '' }) => isAccessDenied(Code));
      if (denied) throw new CallError(action, queue.name, { name: denied.Code!, message: denied.Message ?? '' });
      if (pending.length > 0) await this.backOff('failed-entry', attempt, pending.length);
    }
  }

  public async close(): Promise<void> {
    for (const client of await Promise.allSettled(this.clientsByRegion.values())) {
      if (client.status === 'fulfilled') client.value.close();
    }
  }

  private async backOff(reason: RetryReason, attempt: number, retries = 1): Promise<void> {
    this.retries.add(reason, retries);
    const longestPauseMs = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** attempt);
    await sleep(Math.random() * longestPauseMs);
  }
}

/** Tells the listener of each entry whose outcome is final, and gives the items that are to be tried again. */
function reportFinalEntries<T>(
  items: readonly T[],
  reply: BatchReply,
  listener: BatchListener<T>,
  isLastAttempt: boolean,
): T[] {
  const toRetry: T[] = [];
  for (const [index, item] of items.entries()) {
    const isThisEntry = ({ Id }: { Id?: string }): boolean => Id === String(index);
    const success = reply.Successful?.find(isThisEntry);
    if (success) {
      listener.confirmed(item, success.MessageId);
      continue;
    }
    const failure = reply.Failed?.find(isThisEntry) ?? {};
    const { Code = 'Unconfirmed', Message = 'the reply left it out', SenderFault } = failure;
    const entryIsAtFault = SenderFault && !isThrottling(Code);
    if (entryIsAtFault || isLastAttempt) listener.refused(item, `${Code}: ${Message}`);
    else toRetry.push(item);
  }
  return toRetry;
}

async function connect(options: ConnectionOptions): Promise<RegionalClient> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when a call is about to be made
  const { createClient } = require('../sdk') as typeof import('../sdk');
  const client = await createClient(options).catch(({ message }: Error) => {
    throw new InputError(
      printable(`${message}. Check --profile, give --region, set AWS_REGION, or name the queue by its ARN.`),
    );
  });
  // Credentials are fetched before the first call, so that a denial by STS is not reported as one by SQS.
  await client.signIn().catch(({ message }: Error) => {
    throw new InputError(printable(noCredentials(message)));
  });
  return client;
}

function refuseUnlessHttpUrl(endpointUrl: string): void {
  if (/^https?:/.test(endpointUrl) && URL.canParse(endpointUrl)) return;
  throw new InputError(`--endpoint-url takes a URL such as http://127.0.0.1:4566, not "${printable(endpointUrl)}".`);
}
