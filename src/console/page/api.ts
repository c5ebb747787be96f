/** Calls the control API of the server that the page came from. */

/** In real seconds: the server stops recording this long after the page's last call. */
const RECORD_FOR = '5';
const TOKEN_KEY = 'cdk-safe-queues-token';

/** The server answered, and turned the call down. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const token = takeToken();

export function get<Answer>(call: string, query: Readonly<Record<string, string>> = {}): Promise<Answer> {
  return request(`${call}?${new URLSearchParams(query)}`, {});
}

/** A field that is undefined is left out. */
export function post<Answer>(call: string, fields: object = {}): Promise<Answer> {
  return request(call, { method: 'POST', body: JSON.stringify(fields) });
}

async function request<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const headers = { 'record-for': RECORD_FOR, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`/_control/${path}`, { ...init, headers }).catch(() => {
    throw new Error('The server does not answer. Is serve still running?');
  });
  if (response.ok) return response.json();
  const { error }: { error?: string } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, error ?? `The server answered with status ${response.status}.`);
}

/** Moves a token from the address, where it would be seen and copied, to this tab's storage, for reloads. */
function takeToken(): string | null {
  const given = new URLSearchParams(location.search).get('token');
  if (given === null) return sessionStorage.getItem(TOKEN_KEY);
  history.replaceState(history.state, '', location.pathname + location.hash);
  sessionStorage.setItem(TOKEN_KEY, given);
  return given;
}
