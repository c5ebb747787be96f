import { header, isRestCall } from './http';
import { AwsError } from '../aws/errors';
import { ApiRequest } from '../aws/http';
import { CERTIFICATE_PATH, CONFIRM_PATH, UNSUBSCRIBE_PATH } from '../emulator/sns/envelope';

/** A browser sends `none` when its user opens a link, and other clients send nothing. A web page sends another word. */
const NOT_FROM_A_PAGE = ['', 'none'];

/** Any of these could make the request a call of something else than its URL names. */
const OF_A_CALL = ['authorization', 'x-amz-target', 'smithy-protocol'];

/** Whether the request follows an `UnsubscribeURL` or a `SubscribeURL`. As on AWS, that needs no credentials. */
export function followsLink(request: ApiRequest): boolean {
  return (
    request.method === 'GET' &&
    [UNSUBSCRIBE_PATH, CONFIRM_PATH].some((path) => request.url.startsWith(path)) &&
    OF_A_CALL.every((name) => header(request, name) === '') &&
    !isRestCall(request) &&
    NOT_FROM_A_PAGE.includes(header(request, 'sec-fetch-site'))
  );
}

/** The answer to a client that fetches an envelope's `SigningCertURL`. Undefined for any other request. */
export function certificateError({ url }: ApiRequest): AwsError | undefined {
  if (url !== CERTIFICATE_PATH) return undefined;
  return new AwsError(
    'NotFound',
    'The emulator does not sign SNS envelopes, so it has no certificate. ' +
      'Turn off signature verification in your client.',
  );
}
