import { Cause } from '../aws/cause';
import { describeCause } from '../aws/cause-wording';
import { Unknown, Value } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { firstFew } from '../common/text';
import type { ConnectionOptions, RegionalClient, SdkInput, SdkOutput } from '../dlq/sdk';
import { permissionFor } from '../dlq/services';
import { CallError, isAccessDenied } from '../dlq/sqs/call-error';
import { SqsConnection } from '../dlq/sqs/connection';

/** Every call that is made on an account. Each only reads. */
export type ReadAction =
  | 'DescribeStacks'
  | 'GetTemplate'
  | 'ListExports'
  | 'ListStackResources'
  | 'GetParameter'
  | 'GetSubscriptionAttributes'
  | 'GetTopicAttributes'
  | 'ListSubscriptionsByTopic'
  | 'GetQueueAttributes'
  | 'ListQueues'
  | 'ListQueueTags';

/** CloudFormation and SSM throttle at a few calls a second, which the account's deployments need too. */
export const GENTLE_CONCURRENCY = 4;

const NOT_FOUND = /NotFound|QueueDoesNotExist|NonExistentQueue/;
const SUBJECTS_LISTED = 3;

/** What a call is about. */
export interface Subject {
  /** For messages. It must hold no secret. */
  readonly name: string;
  readonly region: string;
}

/** An AWS account, to read from. A call that fails gives an unknown, and never an exception. */
export class Account {
  /** Throws `InputError` if there are no credentials or no Region. */
  public static async open(options: ConnectionOptions): Promise<Account> {
    const connection = new SqsConnection(options);
    try {
      const client = await connection.client();
      const { region } = client;
      const identity = await connection.call('GetCallerIdentity', { name: 'your credentials', region }, {});
      return new Account(connection, identity.Account!, region, client);
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  private readonly failures: Extract<Cause, { kind: 'call-denied' | 'call-failed' }>[] = [];

  private constructor(
    private readonly connection: SqsConnection,
    readonly id: string,
    readonly region: string,
    readonly client: RegionalClient,
  ) {}

  public get endpoint(): string | undefined {
    return this.client.endpoint;
  }

  public async read<A extends ReadAction>(
    action: A,
    subject: Subject,
    input: SdkInput<A>,
  ): Promise<Value<SdkOutput<A>>> {
    try {
      return await this.connection.call(action, subject, input);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const cause = causeOf(error, action, subject.name);
      if (cause.kind === 'call-denied' || cause.kind === 'call-failed') this.failures.push(cause);
      return new Unknown(cause);
    }
  }

  /** The items of every page. If one page cannot be read, the whole list is unknown. */
  public async list<A extends ReadAction, T>(
    action: A,
    subject: Subject,
    input: SdkInput<A>,
    itemsOf: (page: SdkOutput<A>) => readonly T[] | undefined,
  ): Promise<Value<T[]>> {
    const items: T[] = [];
    let token: string | undefined;
    do {
      const page = await this.read(action, subject, { ...input, NextToken: token });
      if (page instanceof Unknown) return page;
      items.push(...(itemsOf(page) ?? []));
      token = (page as { NextToken?: string }).NextToken;
    } while (token);
    return items;
  }

  /** A clause for each permission that was missing, and for each way in which calls failed. */
  public describeFailures(): string[] {
    const alike = groupBy(this.failures, (cause) => describeCause({ ...cause, subject: '' }));
    return [...alike.values()].map((causes) => {
      const subjects = [...new Set(causes.map(({ subject }) => subject))].sort();
      return describeCause({ ...causes[0], subject: firstFew(subjects, SUBJECTS_LISTED) });
    });
  }

  public close(): Promise<void> {
    return this.connection.close();
  }
}

export function isAbsent(value: unknown): boolean {
  return value instanceof Unknown && value.cause.kind === 'not-in-account';
}

/** AWS's own message is left out, since it quotes physical names, which may be made from a secret. */
function causeOf({ errorName, awsMessage }: CallError, action: ReadAction, subject: string): Cause {
  if (isAccessDenied(errorName)) return { kind: 'call-denied', permission: permissionFor(action), subject };
  // CloudFormation has no error of its own for a stack that is not there.
  const isMissingStack = errorName === 'ValidationError' && awsMessage.includes('does not exist');
  if (isMissingStack || NOT_FOUND.test(errorName)) return { kind: 'not-in-account', subject };
  return { kind: 'call-failed', action, subject, error: errorName === 'Error' ? 'no reply' : errorName };
}
