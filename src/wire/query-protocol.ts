import { nextRequestId, response } from './http';
import { Exchange, faultOf, statusOf } from './protocol';
import { readQueryInput } from './query-input';
import { queuePathIn } from './sqs-query/input';
import { AwsError } from '../aws/errors';
import { ApiResponse } from '../aws/http';
import { JsonObject } from '../common/json';
import { escapeXml } from '../common/xml';

const SERVICES_BY_VERSION = new Map([
  ['2010-03-31', 'sns'],
  ['2011-06-15', 'sts'],
  ['2012-11-05', 'sqs'],
]);
const LINKED_ACTIONS = ['Unsubscribe', 'ConfirmSubscription'];
const NAMESPACES = new Map([
  ['sns', 'http://sns.amazonaws.com/doc/2010-03-31/'],
  ['cloudwatch', 'http://monitoring.amazonaws.com/doc/2010-08-01/'],
  ['sts', 'https://sts.amazonaws.com/doc/2011-06-15/'],
]);

/** The protocol of SNS and STS: a form goes in, and XML comes out. */
export class QueryExchange implements Exchange {
  public readonly action: string;

  constructor(
    private readonly parameters: URLSearchParams,
    readonly service: string,
  ) {
    this.action = parameters.get('Action') ?? '';
  }

  public input(): JsonObject {
    return readQueryInput(this.parameters);
  }

  public successResponse(output: object): ApiResponse {
    return this.respond(200, `${this.action}Response`, (RequestId) => ({
      // As on AWS, the answer to an `UnsubscribeURL` has no result.
      [`${this.action}Result`]: this.action === 'Unsubscribe' ? undefined : output,
      ResponseMetadata: { RequestId },
    }));
  }

  public errorResponse(error: AwsError): ApiResponse {
    const status = statusOf(error);
    const details = { Type: faultOf(status), Code: error.code, Message: error.message };
    return this.respond(status, 'ErrorResponse', (RequestId) => ({ Error: details, RequestId }));
  }

  private respond(status: number, root: string, content: (requestId: string) => object): ApiResponse {
    const requestId = nextRequestId();
    const body = `<${root} xmlns="${NAMESPACES.get(this.service) ?? ''}">${toXml(content(requestId))}</${root}>`;
    return response(status, 'text/xml', body, requestId);
  }
}

/** The API's version tells its service. The links in SNS's messages name none, nor need a call at a queue's URL. */
export function serviceOfUnsigned(parameters: URLSearchParams, url: string): string {
  const version = parameters.get('Version');
  if (version === null && LINKED_ACTIONS.includes(parameters.get('Action') ?? '')) return 'sns';
  if (version === null && queuePathIn(url)) return 'sqs';
  return SERVICES_BY_VERSION.get(version ?? '') ?? 'unknown';
}

/** In these services' answers, `Attributes` is the only map; every other object is a structure. */
export function toXml(value: unknown, name = ''): string {
  if (typeof value !== 'object' || value === null) return escapeXml(String(value));
  if (Array.isArray(value)) return value.map((item) => element('member', item)).join('');
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return entries
    .map(([key, item]) => (name === 'Attributes' ? element('entry', { key, value: item }) : element(key, item)))
    .join('');
}

function element(name: string, value: unknown): string {
  return `<${name}>${toXml(value, name)}</${name}>`;
}
