import { queuePathIn, readSqsInput } from './input';
import { sqsXml } from './output';
import { sqsActions } from '../../actions/sqs';
import { AwsError } from '../../aws/errors';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { JsonObject } from '../../common/json';
import { nextRequestId, response } from '../http';
import { Exchange, faultOf, sqsQueryCode, statusOf } from '../protocol';

const NAMESPACE = 'http://queue.amazonaws.com/doc/2012-11-05/';
const NO_SUCH_QUEUE = 'The specified queue does not exist for this wsdl version.';

/** SQS refuses these at a queue's URL. */
const ACCOUNT_ACTIONS = ['CreateQueue', 'ListQueues'];

/** Their answers have no result element, not even an empty one. */
const WITHOUT_RESULT = new Set([
  'AddPermission',
  'ChangeMessageVisibility',
  'DeleteMessage',
  'DeleteQueue',
  'PurgeQueue',
  'RemovePermission',
  'SetQueueAttributes',
  'TagQueue',
  'UntagQueue',
]);

/** The protocol that SDKs spoke to SQS until late 2023: a form goes in, and XML comes out. */
export class SqsQueryExchange implements Exchange {
  public readonly service = 'sqs';
  public readonly action: string;

  constructor(private readonly parameters: URLSearchParams) {
    this.action = parameters.get('Action') ?? '';
  }

  public input({ url }: ApiRequest): JsonObject {
    const { action } = this;
    if (action === '') throw new AwsError('UnknownOperationException', 'The request names no action.');
    const isMisplaced = ACCOUNT_ACTIONS.includes(action) && queuePathIn(url) !== undefined;
    if (isMisplaced || !Object.hasOwn(sqsActions, action)) {
      throw new AwsError('InvalidAction', `The action ${action} is not valid for this endpoint.`);
    }
    return readSqsInput(this.parameters, url);
  }

  public successResponse(output: object): ApiResponse {
    return this.respond(200, `${this.action}Response`, (RequestId) => ({
      [`${this.action}Result`]: WITHOUT_RESULT.has(this.action) ? undefined : output,
      ResponseMetadata: { RequestId },
    }));
  }

  public errorResponse(error: AwsError): ApiResponse {
    if (error.code === 'UnknownOperationException') return response(404, 'text/xml', '<UnknownOperationException/>');
    const status = statusOf(error);
    const Message = error.code === 'QueueDoesNotExist' ? NO_SUCH_QUEUE : error.message;
    const details = { Type: faultOf(status), Code: sqsQueryCode(error), Message, Detail: '' };
    return this.respond(status, 'ErrorResponse', (RequestId) => ({ Error: details, RequestId }));
  }

  private respond(status: number, root: string, content: (requestId: string) => object): ApiResponse {
    const requestId = nextRequestId();
    const xml = `<${root} xmlns="${NAMESPACE}">${sqsXml(content(requestId), this.action)}</${root}>`;
    return response(status, 'text/xml', `<?xml version="1.0"?>${xml}`, requestId);
  }
}
