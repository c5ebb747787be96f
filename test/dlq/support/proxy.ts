import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';

export interface Reply {
  status: number;
  body: any;
  headers?: object;
}
export interface Call {
  action: string;
  input: any;
  forward(input?: object): Promise<Reply>;
}
/** Answers a call in the server's place, drops its connection, or gives nothing to let it through. */
export type Fault = (call: Call) => Reply | 'drop' | void | Promise<Reply | 'drop' | void>;

/**
 * A loopback proxy for SQS's JSON protocol. `fault` may be changed at any time. `adapt` sees each call that reaches
 * the server.
 */
export async function startProxy(target: string, adapt = (_action: string, input) => input) {
  const proxy = { url: '', calls: [] as Call[], fault: undefined as Fault | undefined, close };
  const underWay = [];
  const server = createServer((request, response) => void underWay.push(handle(request, response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;

  async function handle(request, response) {
    try {
      const input = await json(request);
      const {
        authorization,
        'content-type': contentType,
        'x-amz-target': operation,
      } = request.headers as Record<string, string>;
      const action = operation.split('.')[1];
      const forward = async (changed = input) => {
        const headers = { authorization, 'content-type': contentType, 'x-amz-target': operation };
        const sent = httpRequest(target, { method: 'POST', headers }).end(JSON.stringify(adapt(action, changed)));
        const [reply] = await once(sent, 'response');
        return { status: reply.statusCode, body: JSON.parse((await text(reply)) || '{}') };
      };
      const call = { action, input, forward };
      proxy.calls.push(call);
      const reply = (await proxy.fault?.(call)) || (await forward());
      if (reply === 'drop') {
        response.destroy();
      } else {
        response
          .writeHead(reply.status, { 'content-type': contentType, ...reply.headers })
          .end(JSON.stringify(reply.body));
      }
    } catch {
      response.destroy();
    }
  }

  /** Resolves once no call can still reach the server. */
  async function close() {
    server.close();
    server.closeAllConnections();
    await Promise.all(underWay);
  }
}

export function refusal(code: string, message = 'Refused.', status = 400): Reply {
  return { status, body: { __type: `com.amazonaws.sqs#${code}`, message } };
}

export function deny(denied: string): Fault {
  return ({ action }) =>
    action === denied ? refusal('AccessDenied', 'Access to the resource is denied.', 403) : undefined;
}

/** Lets a batch through without the entries that `fails` picks, and reports those as failed. */
export async function failEntries(
  { input, forward }: Call,
  fails: (entry: any) => boolean,
  SenderFault = false,
): Promise<Reply> {
  const failed = input.Entries.filter(fails);
  const Entries = input.Entries.filter((entry) => !failed.includes(entry));
  const { body } = Entries.length > 0 ? await forward({ ...input, Entries }) : { body: {} };
  const Failed = failed.map(({ Id }) => ({
    Id,
    SenderFault,
    Code: SenderFault ? 'InvalidParameterValue' : 'InternalError',
    Message: 'Injected.',
  }));
  return { status: 200, body: { Successful: body.Successful ?? [], Failed: [...(body.Failed ?? []), ...Failed] } };
}
