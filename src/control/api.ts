/**
 * The HTTP API through which a test in any language drives `serve`.
 * docs/reference/control-api.md describes each call.
 */
import { purge, replay } from './dead-letters';
import { Endpoint, numberInQuery } from './endpoint';
import { ControlError } from './errors';
import { consumer } from './faults';
import { graph } from './live-graph';
import { events } from './recent-events';
import { publish, putEvent, send, traffic } from './sending';
import { ServedApp } from './served-app';
import { messages, state } from './state';
import { story } from './story';
import { advance, reset, speed } from './time';
import { AwsError, InputError, MissingFifoId } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { isJsonObject, JsonObject, parseJson } from '../common/json';
import { optionsProblem, valueProblem } from '../common/option-rules';
import { header, response } from '../wire/http';
import { CONTROL_PATH } from '../wire/server';

const ENDPOINTS = new Map<string, Endpoint>(
  Object.entries({
    ...{ send, publish, 'put-event': putEvent, traffic },
    ...{ consumer, replay, purge },
    ...{ advance, speed, reset },
    ...{ state, messages, story, events, graph },
  }),
);

/** A caller that sends this header needs the server to record for only so many real seconds after its call. */
const RECORD_FOR = 'record-for';
const RECORDING_TIME = numberInQuery(0, 3600);

/** They keep a page of another origin from loading an answer as a script, an image or a frame. */
const PRIVATE = {
  'cache-control': 'no-store',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** Never rejects: a fault of ours goes to `onFault`, and the client gets a 500. */
export async function answerControl(
  app: ServedApp,
  request: ApiRequest,
  onFault?: (error: unknown) => void,
): Promise<ApiResponse> {
  let afterAnswer: (() => void) | undefined;
  try {
    refuseOtherOrigins(request);
    afterAnswer = keepRecording(app, request);
    app.consumers.forgetDeletedQueues(app.emulator);
    const url = new URL(request.url, app.server.endpoint);
    const name = url.pathname.slice(CONTROL_PATH.length + 1);
    const endpoint = endpointCalled(name, request.method);
    const input = request.method === 'GET' ? Object.fromEntries(url.searchParams) : bodyOf(request);
    checkInput(name, input, endpoint);
    return json(200, await endpoint.answer(input as never, app, `http://${header(request, 'host')}`));
  } catch (error) {
    if (error instanceof ControlError) return json(error.status, { error: error.message });
    if (error instanceof MissingFifoId) return json(400, { error: `${error.message} Give the field ${error.id}.` });
    if (error instanceof AwsError || error instanceof InputError) return json(400, { error: error.message });
    onFault?.(error);
    return json(500, { error: `The emulator failed: ${error}` });
  } finally {
    afterAnswer?.();
  }
}

/** Gives the function that starts the countdown to the end of the recording, if the caller set one. */
function keepRecording({ recorder }: ServedApp, request: ApiRequest): (() => void) | undefined {
  const seconds = header(request, RECORD_FOR) || undefined;
  const problem = valueProblem('The header Record-For', seconds, RECORDING_TIME);
  if (problem) throw new ControlError(400, problem);
  const release = recorder.hold();
  return seconds === undefined ? undefined : () => void setTimeout(release, Number(seconds) * 1000).unref();
}

/** A browser names the page's origin in every POST, and says of any request whether another site made it. */
function refuseOtherOrigins(request: ApiRequest): void {
  const isOwnOrigin = ['', `http://${header(request, 'host')}`].includes(header(request, 'origin'));
  const isOwnSite = ['', 'none', 'same-origin'].includes(header(request, 'sec-fetch-site'));
  if (!isOwnOrigin || !isOwnSite) throw new ControlError(403, 'The control API does not answer other web pages.');
}

function endpointCalled(name: string, method: string): Endpoint {
  const endpoint = ENDPOINTS.get(name);
  if (!endpoint) {
    const calls = [...ENDPOINTS].map(([path, each]) => `${each.method} ${CONTROL_PATH}/${path}`);
    throw new ControlError(404, `There is no such call. Choose from: ${calls.join(', ')}.`);
  }
  if (endpoint.method !== method) throw new ControlError(405, `Use ${endpoint.method} for ${name}, not ${method}.`);
  return endpoint;
}

function bodyOf(request: ApiRequest): JsonObject {
  const text = new TextDecoder().decode(Buffer.from(request.body));
  const body = text.trim() === '' ? {} : parseJson(text);
  if (!isJsonObject(body)) throw new ControlError(400, 'The body of the request must be a JSON object.');
  return body;
}

function checkInput(name: string, input: JsonObject, { fields, required = [] }: Endpoint): void {
  const problem = optionsProblem(name, input, fields);
  if (problem) throw new ControlError(400, problem);
  const missing = required.find((field) => input[field] === undefined);
  if (missing) throw new ControlError(400, `${name} needs the field ${missing}.`);
}

function json(status: number, value: object): ApiResponse {
  const plain = response(status, 'application/json', `${JSON.stringify(value)}\n`);
  return { ...plain, headers: { ...plain.headers, ...PRIVATE } };
}
