import { withHeader } from './http';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { JsonObject } from '../common/json';

/** One request and its response, in one of AWS's protocols. */
export interface Exchange {
  /** The service's name in IAM, such as `sqs`. */
  readonly service: string;
  readonly action: string;
  /** Throws when the request cannot be read. */
  input(request: ApiRequest): JsonObject;
  successResponse(output: object): ApiResponse;
  errorResponse(error: AwsError): ApiResponse;
}

/** The HTTP status of each error whose status is not 400. */
const STATUSES: Readonly<Record<string, number>> = {
  AccessDenied: 403,
  AuthorizationError: 403,
  InternalFailure: 500,
  NotFound: 404,
  OverLimit: 403,
  PurgeQueueInProgress: 403,
  ReceiptHandleIsInvalid: 404,
  RequestEntityTooLarge: 413,
  ResourceNotFound: 404,
  ResourceNotFoundException: 404,
  RequestTooLargeException: 413,
  TooManyRequestsException: 429,
};

/** CloudWatch's errors whose shape is not named as their code is. */
const CLOUDWATCH_SHAPES: Readonly<Record<string, string>> = {
  InvalidParameterCombination: 'InvalidParameterCombinationException',
  InvalidParameterValue: 'InvalidParameterValueException',
  MissingParameter: 'MissingRequiredParameterException',
};

/** SQS's errors whose code in the query protocol is not their name. */
const SQS_CODES: Readonly<Record<string, string>> = {
  BatchEntryIdsNotDistinct: 'AWS.SimpleQueueService.BatchEntryIdsNotDistinct',
  BatchRequestTooLong: 'AWS.SimpleQueueService.BatchRequestTooLong',
  EmptyBatchRequest: 'AWS.SimpleQueueService.EmptyBatchRequest',
  InvalidBatchEntryId: 'AWS.SimpleQueueService.InvalidBatchEntryId',
  KmsAccessDenied: 'KMS.AccessDeniedException',
  MessageNotInflight: 'AWS.SimpleQueueService.MessageNotInflight',
  PurgeQueueInProgress: 'AWS.SimpleQueueService.PurgeQueueInProgress',
  QueueDeletedRecently: 'AWS.SimpleQueueService.QueueDeletedRecently',
  QueueDoesNotExist: 'AWS.SimpleQueueService.NonExistentQueue',
  QueueNameExists: 'QueueAlreadyExists',
  TooManyEntriesInBatchRequest: 'AWS.SimpleQueueService.TooManyEntriesInBatchRequest',
  UnsupportedOperation: 'AWS.SimpleQueueService.UnsupportedOperation',
};

export function sqsQueryCode({ code }: AwsError): string {
  return SQS_CODES[code] ?? code;
}

/** The `__type` of an error, by which a typed SDK picks its class. */
export function errorTypeOf({ code }: AwsError, service: string): string {
  return (service === 'cloudwatch' && CLOUDWATCH_SHAPES[code]) || code;
}

export function statusOf({ code }: AwsError): number {
  return STATUSES[code] ?? 400;
}

/** Whose fault an error is, in AWS's words. */
export function faultOf(status: number): 'Sender' | 'Receiver' {
  return status < 500 ? 'Sender' : 'Receiver';
}

/** A service that once spoke the query protocol still sends an error's code from it, which SDKs go by. */
export function withQueryError(plain: ApiResponse, code: string): ApiResponse {
  return withHeader(plain, 'x-amzn-query-error', `${code};${faultOf(plain.status)}`);
}
