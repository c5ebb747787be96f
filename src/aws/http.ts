/** An HTTP request to one of AWS's APIs, whether it came over a socket or from an SDK in this process. */
export interface ApiRequest {
  readonly method: string;
  /** The path with its query string. */
  readonly url: string;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  /** Without HTTP's own chunking. An object for S3 need not be text. */
  readonly body: string | Buffer;
  /** Where a client that has a local endpoint of its own was sending it, such as `http://127.0.0.1:8000`. */
  readonly ownEndpoint?: string;
}

export interface ApiResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | Buffer;
}

/** The Region and the service that a request was signed for. */
export interface CredentialScope {
  readonly region: string | undefined;
  readonly service: string;
}

/** `/DATE/REGION/SERVICE/aws4_request`. A signature for several Regions names none, and a malformed one is ignored. */
const CREDENTIAL_SCOPE = /\/\d{8}\/(?:([a-z\d-]+)\/|[^/]*\/)?([\w-]+)\/aws4_request/;

/** Reads an `Authorization` header. Undefined when the request is not signed. */
export function credentialScope(authorization: string): CredentialScope | undefined {
  const match = CREDENTIAL_SCOPE.exec(authorization);
  return match ? { region: match[1], service: match[2] } : undefined;
}
