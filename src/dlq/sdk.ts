/**
 * This is the only file that imports the AWS SDK. The build replaces its compiled form with a bundle: see
 * scripts/bundles/dlq-sdk.ts.
 */
/* eslint-disable import/no-extraneous-dependencies */
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import {
  CloudFormationClient,
  DescribeStacksCommand,
  GetTemplateCommand,
  ListExportsCommand,
  ListStackResourcesCommand,
} from '@aws-sdk/client-cloudformation';
import {
  GetSubscriptionAttributesCommand,
  GetTopicAttributesCommand,
  ListSubscriptionsByTopicCommand,
  SNSClient,
} from '@aws-sdk/client-sns';
import {
  CancelMessageMoveTaskCommand,
  ChangeMessageVisibilityBatchCommand,
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  ListDeadLetterSourceQueuesCommand,
  ListMessageMoveTasksCommand,
  ListQueuesCommand,
  ListQueueTagsCommand,
  PurgeQueueCommand,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  SQSClient,
  StartMessageMoveTaskCommand,
} from '@aws-sdk/client-sqs';
import type { ListMessageMoveTasksResultEntry, Message, MessageAttributeValue } from '@aws-sdk/client-sqs';
import { GetParameterCommand, SSMClient } from '@aws-sdk/client-ssm';
import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { AwsService, serviceOf } from './services';

export type { ListMessageMoveTasksResultEntry, Message, MessageAttributeValue };

const COMMANDS = {
  CancelMessageMoveTask: CancelMessageMoveTaskCommand,
  ChangeMessageVisibilityBatch: ChangeMessageVisibilityBatchCommand,
  DeleteMessageBatch: DeleteMessageBatchCommand,
  GetQueueAttributes: GetQueueAttributesCommand,
  GetQueueUrl: GetQueueUrlCommand,
  ListDeadLetterSourceQueues: ListDeadLetterSourceQueuesCommand,
  ListMessageMoveTasks: ListMessageMoveTasksCommand,
  ListQueues: ListQueuesCommand,
  ListQueueTags: ListQueueTagsCommand,
  PurgeQueue: PurgeQueueCommand,
  ReceiveMessage: ReceiveMessageCommand,
  SendMessageBatch: SendMessageBatchCommand,
  StartMessageMoveTask: StartMessageMoveTaskCommand,

  DescribeStacks: DescribeStacksCommand,
  GetTemplate: GetTemplateCommand,
  ListExports: ListExportsCommand,
  ListStackResources: ListStackResourcesCommand,
  GetSubscriptionAttributes: GetSubscriptionAttributesCommand,
  GetTopicAttributes: GetTopicAttributesCommand,
  ListSubscriptionsByTopic: ListSubscriptionsByTopicCommand,
  GetParameter: GetParameterCommand,
  GetCallerIdentity: GetCallerIdentityCommand,
};
const OTHER_CLIENTS = { cloudformation: CloudFormationClient, sns: SNSClient, ssm: SSMClient, sts: STSClient };
const CALL_TIMEOUT_MS = 15_000;

export type SdkAction = keyof typeof COMMANDS;
type CommandFor<A extends SdkAction> = InstanceType<(typeof COMMANDS)[A]>;
export type SdkInput<A extends SdkAction> = CommandFor<A>['input'];
type HandlerFor<A extends SdkAction> = ReturnType<CommandFor<A>['resolveMiddleware']>;
export type SdkOutput<A extends SdkAction> = Awaited<ReturnType<HandlerFor<A>>>['output'];

export interface ConnectionOptions {
  readonly region?: string;
  readonly profile?: string;
  readonly endpointUrl?: string;
}

export interface RegionalClient {
  readonly region: string;
  /** Is set when requests go somewhere other than AWS's usual endpoint. */
  readonly endpoint?: string;
  /** The time by the clock of the server that last replied, which ours may be ahead of. */
  now(): Date;
  /** Fetches the credentials, and rejects if there are none. */
  signIn(): Promise<{ readonly accessKeyId: string }>;
  /** Makes one attempt. The caller does the retrying, so that it can count and report that. */
  send<A extends SdkAction>(action: A, input: SdkInput<A>): Promise<SdkOutput<A>>;
  close(): void;
}

export async function createClient({ region, profile, endpointUrl }: ConnectionOptions): Promise<RegionalClient> {
  // The SDK reads a profile's `endpoint_url` only when the environment names the profile.
  if (profile) process.env.AWS_PROFILE = profile;
  // The SDK is bundled, so its advice about later releases is of no use to our users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const config = {
    region,
    profile,
    endpoint: endpointUrl,
    maxAttempts: 1,
    cacheMiddleware: true,
    cacheEndpoints: true,
    requestHandler: { httpAgent: new HttpAgent({ keepAlive: true }), httpsAgent: new HttpsAgent({ keepAlive: true }) },
  };
  const client = new SQSClient({ ...config, useQueueUrlAsEndpoint: false });
  const clients = new Map<AwsService, SQSClient>();
  const clientOf = (service: AwsService): SQSClient => {
    if (service === 'sqs') return client;
    // The clients share their credentials, so that a role is assumed only once. They differ only in their types.
    const shared = { ...config, credentials: client.config.credentials };
    if (!clients.has(service)) clients.set(service, new OTHER_CLIENTS[service](shared) as unknown as SQSClient);
    return clients.get(service)!;
  };
  return {
    region: await client.config.region(),
    endpoint: endpointUrl ?? (await client.config.serviceConfiguredEndpoint?.()),
    now: () => new Date(Date.now() + client.config.systemClockOffset),
    signIn: () => client.config.credentials(),
    send: (action, input) => send(clientOf(serviceOf(action)), action, input),
    close: () => [client, ...clients.values()].forEach((each) => each.destroy()),
  };
}

async function send<A extends SdkAction>(client: SQSClient, action: A, input: SdkInput<A>): Promise<SdkOutput<A>> {
  const Command = COMMANDS[action] as unknown as new (input: SdkInput<A>) => Parameters<SQSClient['send']>[0];
  // We keep our own timer. The SDK's timeouts stop counting once the reply's headers have come, and an abort signal
  // would turn its middleware cache off.
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(Object.assign(new Error('no reply in time'), { code: 'ETIMEDOUT' })),
      CALL_TIMEOUT_MS,
    );
    void client
      .send(new Command(input))
      .then((output) => resolve(output as SdkOutput<A>), reject)
      .finally(() => clearTimeout(timer));
  });
}
