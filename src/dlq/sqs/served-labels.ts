import { isJsonObject, parseJson } from '../../common/json';
import { LABELS_PATH, ServedLabels } from '../../common/served-labels';

const TIMEOUT_MS = 3000;

/** What `serve` calls its queues. Empty for AWS, which is never asked, and for any other server. */
export async function labelsAt(endpoint: string | undefined): Promise<ServedLabels['queues']> {
  if (!endpoint?.startsWith('http://')) return [];
  const init = { method: 'POST', redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const text = await fetch(new URL(LABELS_PATH, endpoint), init)
    .then((response) => response.text())
    .catch(() => '');
  const answer = parseJson(text);
  const queues = isJsonObject(answer) && Array.isArray(answer.queues) ? answer.queues : [];
  return queues.filter((queue) => typeof queue?.label === 'string' && typeof queue.arn === 'string');
}
