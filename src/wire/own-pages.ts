/** What the server answers by itself, to anyone who may call it. */
import { header, isRestCall, response, withHeader } from './http';
import { ApiRequest, ApiResponse } from '../aws/http';
import { LABELS_PATH, ServedLabels } from '../common/served-labels';
import { Emulator } from '../emulator/emulator';

/** The console's page. It holds no data, and so lies outside `CONTROL_PATH`. */
export const CONSOLE_PATH = '/_console';
const HEALTH_PATH = '/health';

/** Undefined for a request that is meant for the emulator or the control API. */
export function ownPage(
  request: ApiRequest,
  emulator: Emulator,
  consolePage: (() => ApiResponse) | undefined,
): ApiResponse | undefined {
  const { method, url, headers } = request;
  if (method === 'POST') return url === LABELS_PATH && headers.origin === undefined ? labelsOf(emulator) : undefined;
  // A signed request for this path means a bucket of that name.
  const asksForHealth = ['GET', 'HEAD'].includes(method) && url.split('?')[0] === HEALTH_PATH && !isRestCall(request);
  if (asksForHealth) return json({ status: 'ok' });
  return method === 'GET' && consolePage ? pageFor(request, consolePage) : undefined;
}

/** The console, or the way to it. Undefined for a GET of anything else. */
function pageFor(request: ApiRequest, consolePage: () => ApiResponse): ApiResponse | undefined {
  const [path] = request.url.split('?');
  if (path === CONSOLE_PATH || path === `${CONSOLE_PATH}/`) return consolePage();
  // The links in SNS's messages lead to the root too, and name an action.
  const isBrowserAtRoot = /^\/(\?token=[^&]*)?$/.test(request.url) && header(request, 'accept').includes('text/html');
  const location = CONSOLE_PATH + request.url.slice(1);
  return isBrowserAtRoot ? withHeader(response(302, 'text/plain', ''), 'location', location) : undefined;
}

function labelsOf({ queues }: Emulator): ApiResponse {
  return json({ queues: [...queues.values()].map(({ label, arn }) => ({ label, arn })) } satisfies ServedLabels);
}

function json(value: object): ApiResponse {
  return response(200, 'application/json', `${JSON.stringify(value)}\n`);
}
