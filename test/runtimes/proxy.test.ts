/**
 * Nothing here can leave this machine, even if the proxy fails to refuse: each child is told to connect to a port on
 * 127.0.0.1, and in this process every name resolves to that address.
 */
import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { App, appOf, project, samFunction, samTemplate } from './project';
import { notCheckedIn } from '../../src/emulator/narration/not-checked';

const AWS = 'sqs.us-east-1.amazonaws.com';
const REFUSAL = `${AWS} is on AWS, so the connection was refused.`;

/** It stands for any host, and for a proxy of the user's. */
const arrived: string[] = [];
const listener = createServer(({ method, url, headers }, response) => {
  arrived.push([method, url, headers['proxy-authorization']].join(' ').trim());
  response.end('hello');
}).on('connect', ({ url, headers }, socket) => {
  arrived.push(`CONNECT ${url} ${headers['proxy-authorization']}`);
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  listener.emit('connection', socket);
});
let port: number;

beforeAll(async () => {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  ({ port } = listener.address() as AddressInfo);
});
beforeEach(() => {
  arrived.length = 0;
  const { lookup } = dns;
  jest.spyOn(dns, 'lookup').mockImplementation(((_name, ...rest) => (lookup as any)('127.0.0.1', ...rest)) as never);
});
afterEach(() => jest.restoreAllMocks());
afterAll(() => void listener.close().closeAllConnections());

/** A GET through the proxy that the variables name: in a tunnel, as for HTTPS, or else as a whole URL. */
const THROUGH_PROXY = `const http = require('node:http');
  const { once } = require('node:events');
  const { text } = require('node:stream/consumers');
  async function handler({ host, tunnel }) {
    const { hostname, port } = new URL(process.env[tunnel ? 'HTTPS_PROXY' : 'HTTP_PROXY']);
    let options = { hostname, port, path: 'http://' + host + '/page?a=1' };
    if (tunnel) {
      const asking = http.request({ hostname, port, method: 'CONNECT', path: host }).end();
      const [answer, socket] = await once(asking, 'connect');
      if (answer.statusCode !== 200) return answer.statusCode + ' ' + answer.statusMessage;
      options = { path: '/page?a=1', createConnection: () => socket };
    }
    const [answer] = await once(http.get(options), 'response');
    return answer.statusCode + ' ' + (await text(answer));
  }`;

/** A GET that ignores the proxy variables, as Node.js does. */
const DIRECT = `const lookup = (_name, ...rest) => require('node:dns').lookup('127.0.0.1', ...rest);
  const handler = ({ host }) => new Promise((resolve) => require('node:http')
    .get('http://' + host, { lookup }, ({ statusCode }) => resolve(statusCode))
    .on('error', ({ message }) => resolve(message)));`;

function commandWith(handler: string, Variables: object = {}): App {
  const main = `${handler}
    const api = 'http://' + process.env.AWS_LAMBDA_RUNTIME_API + '/2018-06-01/runtime/invocation/';
    (async () => {
      for (;;) {
        const next = await fetch(api + 'next');
        const body = JSON.stringify(await handler(await next.json()));
        await fetch(api + next.headers.get('lambda-runtime-aws-request-id') + '/response', { method: 'POST', body });
      }
    })();`;
  const folder = project({
    'template.json': samTemplate({ Fn: samFunction({ PackageType: 'Image', Environment: { Variables } }) }),
    'settings.yaml': { handlers: { Fn: { command: [process.execPath, 'main.js'] } } },
    'main.js': main,
  });
  return new App(folder, { settingsFile: 'settings.yaml' });
}

function expectRefusalReported(app: App): void {
  expect(arrived).toEqual([]);
  expect(app.logs).toEqual([expect.stringContaining(REFUSAL)]);
  expect(notCheckedIn(app.emulator)).toEqual([{ resource: 'Fn', reason: expect.stringContaining(AWS) }]);
}

describe.each([
  ['a tunnel', true],
  ['a plain request', false],
])('%s', (_name, tunnel) => {
  test('to AWS is refused, logged and not checked', async () => {
    const app = commandWith(THROUGH_PROXY);
    expect(await app.invoke({ host: `${AWS}:${port}`, tunnel })).toContain(`403 ${REFUSAL}`);
    expectRefusalReported(app);
  });

  test('to another host, or to one on AWS that is allowed, arrives', async () => {
    const app = commandWith(THROUGH_PROXY, { CDK_SAFE_QUEUES_ALLOW_HOSTS: `other.test, ${AWS}` });
    for (const host of ['shop.test', AWS]) {
      expect(await app.invoke({ host: `${host}:${port}`, tunnel })).toBe('200 hello');
    }
    expect([arrived, notCheckedIn(app.emulator)]).toEqual([['GET /page?a=1', 'GET /page?a=1'], []]);
  });

  test("goes on through the function's own proxy, unless it is for AWS", async () => {
    const own = `http://ann:p%40ss@127.0.0.1:${port}`;
    const app = commandWith(THROUGH_PROXY, { https_proxy: own, HTTP_PROXY: own });
    expect(await app.invoke({ host: `${AWS}:81`, tunnel })).toContain('403');
    expect(await app.invoke({ host: 'shop.test:81', tunnel })).toBe('200 hello');
    const request = tunnel ? 'CONNECT shop.test:81' : 'GET http://shop.test:81/page?a=1';
    expect(arrived[0]).toBe(`${request} Basic ${btoa('ann:p@ss')}`);
  });

  test("goes past the function's own proxy to a host that NO_PROXY covers", async () => {
    const own = `http://127.0.0.1:${port}`;
    const app = commandWith(THROUGH_PROXY, { HTTPS_PROXY: own, HTTP_PROXY: own, NO_PROXY: '.corp.test' });
    expect(await app.invoke({ host: `shop.corp.test:${port}`, tunnel })).toBe('200 hello');
    expect(arrived).toEqual(['GET /page?a=1']);
  });
});

test('a tunnel to a port that is closed fails with the cause', async () => {
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const host = `shop.test:${(closed.address() as AddressInfo).port}`;
  const app = commandWith(THROUGH_PROXY);
  await app.invoke({ host: `shop.test:${port}`, tunnel: true });
  closed.close();
  expect(await app.invoke({ host, tunnel: true })).toMatch(/^502 .*ECONNREFUSED/);
});

test.each([
  ['a function', () => appOf({ 'src/index.js': `${DIRECT} exports.handler = handler;` })],
  ['a command', () => commandWith(DIRECT)],
])('Node.js in %s cannot connect to AWS by itself, and can to another host', async (_name, start) => {
  const app = start();
  expect(await app.invoke({ host: `${AWS}:${port}` })).toContain(REFUSAL);
  expectRefusalReported(app);
  expect(await app.invoke({ host: `shop.test:${port}` })).toBe(200);
});

test("a function's exemptions stay, except those that cover AWS, and so does a proxy for SOCKS", async () => {
  const NO_PROXY = '.corp.test, .amazonaws.com,*.com,s3.amazonaws.com:443';
  const Variables = { NO_PROXY, HTTPS_PROXY: 'socks5://127.0.0.1:1080', JAVA_TOOL_OPTIONS: '-Xmx1g' };
  expect(await commandWith('const handler = () => process.env;', Variables).invoke()).toMatchObject({
    no_proxy: 'localhost,127.0.0.1,::1,.corp.test',
    HTTPS_PROXY: Variables.HTTPS_PROXY,
    JAVA_TOOL_OPTIONS: expect.stringMatching(/-Dhttps\.proxyHost=127\.0\.0\.1 .*\|\*\.corp\.test -Xmx1g$/),
  });
});
