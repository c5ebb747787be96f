import { InputError } from '../../aws/errors';
import { printable } from '../../common/text';
import type { SdkAction } from '../sdk';
import { permissionFor, serviceOf } from '../services';

const CREDENTIAL_ERROR_NAME = /^CredentialsProviderError$|Token|Signature|UnrecognizedClient|InvalidSecurity/;

/** What we read from an error of the SDK's, or from a failed entry of a batch. */
export interface SqsFailure {
  readonly name: string;
  readonly message: string;
  /** Node's code for a network error. */
  readonly code?: string;
  readonly $metadata?: { readonly httpStatusCode?: number; readonly clockSkewCorrected?: boolean };
}

export type RetryReason = 'throttled' | 'failed-call' | 'failed-entry';

/** Why the same call may work later. It is undefined if SQS answered that the request itself is at fault. */
export function retryReason({ name, $metadata }: SqsFailure): RetryReason | undefined {
  const status = $metadata?.httpStatusCode ?? 0;
  if (status === 429 || isThrottling(name)) return 'throttled';
  const isClientError = status >= 400 && status < 500;
  return !isClientError || $metadata?.clockSkewCorrected ? 'failed-call' : undefined;
}

export function isThrottling(errorName: string): boolean {
  return /throttl/i.test(errorName);
}

export function isAccessDenied(errorName: string): boolean {
  return /AccessDenied|AuthorizationError/.test(errorName);
}

/** A call that failed for good. Its message says what to do about that. */
export class CallError extends InputError {
  /** The error's name in the API, such as `QueueDoesNotExist`. */
  public readonly errorName: string;
  /** Is true when SQS did not refuse the call, as after a timeout or a server error. */
  public readonly mayHaveTakenEffect: boolean;
  /** As the service worded it. */
  public readonly awsMessage: string;

  constructor(action: SdkAction, queueName: string, failure: SqsFailure) {
    super(printable(explain(action, queueName, failure)));
    this.errorName = failure.name;
    this.awsMessage = failure.message;
    this.mayHaveTakenEffect = retryReason(failure) === 'failed-call';
  }
}

export function failedWith(error: unknown, ...errorNames: string[]): error is CallError {
  return error instanceof CallError && errorNames.includes(error.errorName);
}

export function isDeniedCall(error: unknown): error is CallError {
  return error instanceof CallError && isAccessDenied(error.errorName);
}

export function noCredentials(cause: string): string {
  return `No usable AWS credentials (${cause}). Sign in again, or choose a profile with --profile.`;
}

function explain(action: SdkAction, queueName: string, failure: SqsFailure): string {
  const { name, message, code, $metadata } = failure;
  const replyIsNotJson = name === 'SyntaxError';
  if (replyIsNotJson) {
    const status = `HTTP ${$metadata?.httpStatusCode}`;
    const service = serviceOf(action).toUpperCase();
    return `${action} got a reply that is not from ${service} (${status}). The endpoint may not support it.`;
  }
  if (code) {
    return `${action} failed on ${queueName} (${message || code}). Check the network, the Region and the endpoint.`;
  }
  const answer = `${name}: ${message}`;
  if (CREDENTIAL_ERROR_NAME.test(name)) return noCredentials(answer);
  if (isAccessDenied(name)) return `Missing permission ${missingPermission(action, queueName, failure)} (${answer})`;
  return `${action} failed on ${queueName} (${answer})`;
}

function missingPermission(action: SdkAction, queueName: string, { name, message }: SqsFailure): string {
  // AWS's message holds the name of the queue, which could itself contain "kms".
  const deniedByKey = /kms/i.test(name + message.replaceAll(queueName, ''));
  if (!deniedByKey) return `${permissionFor(action)} on ${queueName}`;
  return action === 'ReceiveMessage'
    ? `kms:Decrypt on the keys of the source queue and of ${queueName}`
    : `kms:GenerateDataKey and kms:Decrypt on the key of ${queueName}`;
}
