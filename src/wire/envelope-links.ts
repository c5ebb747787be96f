import { header } from './http';
import { AwsError } from '../aws/errors';
import { ApiRequest } from '../aws/http';
import { CERTIFICATE_PATH, CONFIRM_PATH, UNSUBSCRIBE_PATH } from '../emulator/sns/envelope';

/** A browser sends `none` when its user opens a link, and other clients send nothing. A web page sends another word. */
const NOT_FROM_A_PAGE = ['', 'none'];

/** Whether the request follows an `UnsubscribeURL` or a `SubscribeURL` of SNS's. */
export function followsLink(request: ApiRequest): boolean {
  return (
    request.method === 'GET' &&
    [UNSUBSCRIBE_PATH, CONFIRM_PATH].some((path) => request.url.startsWith(path)) &&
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
