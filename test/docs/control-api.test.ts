import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { servePage } from './served-commands';
import { ShopStack } from './testing/shop-stack';
import { serve } from '../support/serve';

const { text, commands } = servePage('reference/control-api.md');
const folder = mkdtempSync(join(tmpdir(), 'control-docs-'));

let server: Awaited<ReturnType<typeof serve>>;
let ready: Record<string, unknown>;
beforeAll(async () => {
  const [[path, ...options]] = commands;
  const app = new App({ outdir: join(folder, path) });
  new ShopStack(app, 'Shop');
  server = await serve(app.synth().directory, ...options);
  ready = JSON.parse(server.banner.match(/^\{.*/m)![0]);
}, 60_000);
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

test('the first line has the fields that the page names', () => {
  expect(Object.keys(ready).sort()).toEqual(['console', 'control', 'endpoint', 'notChecked', 'queues', 'topics']);
  for (const field of Object.keys(ready)) expect(text).toContain(`\`${field}\``);
});

test("the page's calls cause an outage, and stop the clock when on-call is told", async () => {
  const answers = {};
  for (const [, call, body] of text.matchAll(/^curl \S+\/_control\/(\S+)(?: -d '(.*)')?$/gm)) {
    const response = await fetch(`${ready.control}/${call}`, { method: body ? 'POST' : 'GET', body });
    expect({ call, status: response.status }).toEqual({ call, status: 200 });
    answers[call] = await response.json();
  }
  expect(answers).toMatchObject({
    advance: { page: { text: expect.stringContaining('on-call@example.com') } },
    state: { ledger: { deleted: 0, held: 1 } },
  });
});

test('the table has every call that the server offers', async () => {
  const { error } = (await (await fetch(`${ready.control}/absent`)).json()) as { error: string };
  const offered = error.replaceAll('/_control', '').match(/(GET|POST) \/[\w-]+/g);
  const listed = [...text.matchAll(/^\| `((?:GET|POST) \/[\w-]+)`/gm)].map(([, call]) => call);
  expect(listed.sort()).toEqual(offered!.sort());
});
