/** Sends a call to a local emulator, once the caller's role allows it. */
import { Destination } from './destination';
import { requireGrantOnOtherService } from './other-services';
import { forwardToS3 } from './s3';
import { operationOf, readS3Request } from './s3-request';
import { reportFailedCall } from '../../actions/call-reports';
import { Context } from '../../actions/context';
import { declaredTable, dynamoDbNeeds, noteUnreadStreams } from '../../actions/dynamodb/needs';
import { AwsError } from '../../aws/errors';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { serviceSignedAs } from '../../emulator/services';
import { createForwardedStorage } from '../../stores/prepare-forward';
import { errorIn, exchangeFor } from '../exchanges';
import { header } from '../http';
import { Exchange } from '../protocol';

/** Enough of an error's body to hold its code and its message. */
const ERROR_LENGTH = 4096;

export async function forwardRequest(request: ApiRequest, signingName: string, context: Context): Promise<ApiResponse> {
  const service = serviceSignedAs(signingName);
  const exchange = exchangeFor(request, service);
  const s3Request = service === 's3' ? readS3Request(request) : undefined;
  const action = `${service}:${s3Request ? operationOf(s3Request) : (exchange?.action ?? request.method)}`;
  try {
    const destination = new Destination(request, signingName, context);
    if (!request.ownEndpoint) await createForwardedStorage(context.world);
    let response: ApiResponse;
    if (s3Request) {
      response = await forwardToS3(request, s3Request, destination, context);
    } else if (service === 'dynamodb' && exchange) {
      response = await forwardToDynamoDb(request, exchange, destination, context);
    } else {
      requireGrantOnOtherService(request, service, exchange, context);
      response = await destination.send(request);
    }
    if (response.status >= 400) reportFailedCall(action, errorOf(response), context);
    return response;
  } catch (error) {
    if (!(error instanceof AwsError)) throw error;
    reportFailedCall(action, error, context);
    return errorIn(request, service, error);
  }
}

async function forwardToDynamoDb(
  request: ApiRequest,
  exchange: Exchange,
  destination: Destination,
  context: Context,
): Promise<ApiResponse> {
  const needs = dynamoDbNeeds(exchange.action, exchange.input(request), context);
  destination.requireGrants(needs);
  noteUnreadStreams(needs, context);
  for (const { arn } of needs) {
    const table = declaredTable(arn.replace(/\/index\/.*/, ''), context);
    if (table) await destination.target?.createTable(table);
  }
  return destination.send(request);
}

/** The code and the message of an error, in JSON or in XML. */
function errorOf(response: ApiResponse): AwsError {
  const body = response.body.toString().slice(0, ERROR_LENGTH);
  const type = header(response, 'x-amzn-errortype') || /(?:"__type":\s*"|<Code>)([^"<]+)/.exec(body)?.[1];
  const message = /"message":\s*"((?:[^"\\]|\\.)*)|<Message>([^<]*)/i.exec(body);
  const code = type?.replace(/^.*#|:.*$/g, '') ?? `status ${response.status}`;
  return new AwsError(code, message?.[1] ?? message?.[2] ?? 'the answer gives no reason');
}
