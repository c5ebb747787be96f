import { isJsonObject, parseJson } from '../../common/json';
import { LABELS_PATH, ServedLabels } from '../../common/served-labels';
import type { RegionalClient } from '../sdk';

const TIMEOUT_MS = 3000;

/** What `serve` calls its queues. Empty for AWS, which is never asked, and for any other server. */
export async function labelsAt({ endpoint, signIn }: RegionalClient): Promise<ServedLabels['queues']> {
  if (!endpoint?.startsWith('http://')) return [];
  // Under --host, that is the token. Each signed call has shown it to this server already.
  const headers = { authorization: `Bearer ${(await signIn()).accessKeyId}` };
  const init = { method: 'POST', headers, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const text = await fetch(new URL(LABELS_PATH, endpoint), init)
    .then((response) => response.text())
    .catch(() => '');
  const answer = parseJson(text);
  const queues = isJsonObject(answer) && Array.isArray(answer.queues) ? answer.queues : [];
  return queues.filter((queue) => typeof queue?.label === 'string' && typeof queue.arn === 'string');
}
