import { response, withHeader } from './http';
import { errorTypeOf, Exchange, sqsQueryCode, statusOf, withQueryError } from './protocol';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { isJsonObject, JsonObject, parseJson } from '../common/json';

/** By the part of `X-Amz-Target` before the action. */
const SERVICES_BY_TARGET = new Map([
  ['AmazonSQS', 'sqs'],
  ['AWSEvents', 'events'],
]);

const JSON_1_0 = new Set(['sqs', 'dynamodb', 'cloudwatch']);

/** The types of the errors that are common to AWS's services, and so are not in SQS's own namespace. */
const COMMON_TYPES: Readonly<Record<string, string>> = {
  AccessDenied: 'com.amazon.coral.service#AccessDeniedException',
  InvalidParameterValue: 'com.amazon.coral.service#InvalidParameterValueException',
  MissingParameter: 'com.amazon.coral.service#MissingRequiredParameterException',
};

/** The protocol of SQS, EventBridge and most others: `X-Amz-Target` names the action, and JSON goes both ways. */
export class JsonExchange implements Exchange {
  public readonly service: string;
  public readonly action: string;

  constructor(target: string, signedService: string) {
    const dot = target.lastIndexOf('.');
    const prefix = target.slice(0, dot);
    this.service = SERVICES_BY_TARGET.get(prefix) ?? (signedService || prefix);
    this.action = target.slice(dot + 1);
  }

  public input({ body }: ApiRequest): JsonObject {
    const input = body.length === 0 ? {} : parseJson(body.toString());
    if (!isJsonObject(input)) throw new AwsError('SerializationException', 'The request body is not a JSON object.');
    return input;
  }

  public successResponse(output: object): ApiResponse {
    return this.respond(200, output);
  }

  public errorResponse(error: AwsError): ApiResponse {
    const { code, message } = error;
    const status = statusOf(error);
    if (this.service === 'sqs') {
      const type = COMMON_TYPES[code] ?? `com.amazonaws.sqs#${code}`;
      return withQueryError(this.respond(status, { __type: type, message }), sqsQueryCode(error));
    }
    const plain = this.respond(status === 404 ? 400 : status, {
      __type: errorTypeOf(error, this.service),
      message,
      ...error.members,
    });
    return this.service === 'cloudwatch' ? withQueryError(plain, code) : plain;
  }

  private respond(status: number, content: object): ApiResponse {
    const contentType = JSON_1_0.has(this.service) ? 'application/x-amz-json-1.0' : 'application/x-amz-json-1.1';
    const plain = response(status, contentType, JSON.stringify(content));
    if (this.service !== 'dynamodb') return plain;
    // Without its checksum, the Go SDK warns of every answer.
    return withHeader(plain, 'x-amz-crc32', String(process.getBuiltinModule('node:zlib').crc32(plain.body)));
  }
}
