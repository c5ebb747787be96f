import { header, response, withHeader } from './http';
import { errorTypeOf, statusOf } from './protocol';
import { toXml } from './query-protocol';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';

const CBOR_MAP_OF_TWO = Buffer.of(0xa2);
/** A text whose length follows in four bytes. */
const CBOR_LONG_TEXT = 0x7a;

/**
 * An error for a client that speaks a protocol which we do not emulate, in a form that its SDK can show: CBOR, the XML
 * of S3, or the JSON of the REST services.
 */
export function otherProtocolError(
  request: Pick<ApiRequest, 'headers'>,
  signedService: string,
  error: AwsError,
): ApiResponse {
  const { code, message } = error;
  const status = code === 'AccessDeniedException' ? 403 : statusOf(error);
  if (header(request, 'smithy-protocol') === 'rpc-v2-cbor') {
    const body = Buffer.concat([
      CBOR_MAP_OF_TWO,
      ...['__type', errorTypeOf(error, signedService), 'message', message].map(cborText),
    ]);
    return withHeader(response(status, 'application/cbor', body), 'smithy-protocol', 'rpc-v2-cbor');
  }
  if (signedService === 's3') {
    return response(status, 'application/xml', toXml({ Error: { Code: code, Message: message } }));
  }
  const json = response(status, 'application/json', JSON.stringify({ __type: code, message }));
  return withHeader(json, 'x-amzn-errortype', code);
}

function cborText(text: string): Buffer {
  const head = Buffer.of(CBOR_LONG_TEXT, 0, 0, 0, 0);
  head.writeUInt32BE(Buffer.byteLength(text), 1);
  return Buffer.concat([head, Buffer.from(text)]);
}
