import { ApiResponse } from '../aws/http';
import { pageDocument } from '../pages/document';
import { response } from '../wire/http';

/** The page's own policy lets only its script run. These keep other pages from framing it or holding its window. */
const HEADERS = {
  'content-security-policy': "frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

/** The console: one file that is the same for every app. All that it shows comes from the control API. */
export function consolePage(): ApiResponse {
  const html = pageDocument({
    title: 'Console · cdk-safe-queues',
    asset: 'console',
    data: null,
    withoutScript: 'The console needs JavaScript.',
    callsOwnServer: true,
  });
  const plain = response(200, 'text/html; charset=utf-8', html);
  return { ...plain, headers: { ...plain.headers, ...HEADERS } };
}
