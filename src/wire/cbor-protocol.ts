import { response, withHeader } from './http';
import { otherProtocolError } from './other-protocols';
import { Exchange, withQueryError } from './protocol';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { isJsonObject, JsonObject } from '../common/json';

export const CBOR_PROTOCOL = 'rpc-v2-cbor';

/** Smithy's CBOR protocol, in which the SDKs for Go and Java call CloudWatch. The path names the action. */
export class CborExchange implements Exchange {
  public readonly action: string;

  constructor(
    private readonly request: ApiRequest,
    readonly service: string,
  ) {
    this.action = request.url.slice(request.url.lastIndexOf('/') + 1);
  }

  public input({ body }: ApiRequest): JsonObject {
    const input = decode(Buffer.from(body));
    if (!isJsonObject(input)) throw new AwsError('SerializationException', 'The request body is not a CBOR map.');
    return input;
  }

  public successResponse(output: object): ApiResponse {
    const body = Buffer.from(codec().serialize(output));
    return withHeader(response(200, 'application/cbor', body), 'smithy-protocol', CBOR_PROTOCOL);
  }

  public errorResponse(error: AwsError): ApiResponse {
    return withQueryError(otherProtocolError(this.request, this.service, error), error.code);
  }
}

/** Undefined when the bytes are not CBOR. */
function decode(bytes: Buffer): unknown {
  const cbor = codec();
  try {
    return cbor.deserialize(bytes);
  } catch {
    return undefined;
  }
}

function codec(): { serialize(value: unknown): Uint8Array; deserialize(bytes: Uint8Array): unknown } {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when a client speaks CBOR
  return require('@smithy/core/cbor').cbor;
}
