import { unescape } from 'node:querystring';
import { header, response } from './http';
import { otherProtocolError } from './other-protocols';
import { Exchange } from './protocol';
import type { InvokeResult } from '../actions/lambda';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { JsonObject } from '../common/json';

/** Captures the function's name and the query. */
export const INVOKE_PATH = /^\/2015-03-31\/functions\/([^/?]+)\/invocations\/?(?:\?(.*))?$/s;

/** Lambda's `Invoke`, whose bodies are the function's own event and response. */
export class InvokeExchange implements Exchange {
  public readonly service = 'lambda';
  public readonly action = 'Invoke';

  constructor(private readonly request: ApiRequest) {}

  public input(request: ApiRequest): JsonObject {
    const [, name, query] = INVOKE_PATH.exec(request.url)!;
    return {
      FunctionName: unescape(name),
      Qualifier: new URLSearchParams(query).get('Qualifier'),
      InvocationType: header(request, 'x-amz-invocation-type') || undefined,
      Payload: request.body.toString(),
    };
  }

  public successResponse(output: object): ApiResponse {
    const { StatusCode, FunctionError, Payload } = output as InvokeResult;
    const plain = response(StatusCode, 'application/json', Payload ?? '');
    const headers = {
      ...plain.headers,
      ...(Payload !== undefined && { 'x-amz-executed-version': '$LATEST' }),
      ...(FunctionError && { 'x-amz-function-error': FunctionError }),
    };
    return { ...plain, headers };
  }

  public errorResponse(error: AwsError): ApiResponse {
    return otherProtocolError(this.request, this.service, error);
  }
}
