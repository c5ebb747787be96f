import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { POLLS_JOBS, project, samFunction, samTemplate } from './project';
import { serve } from '../support/serve';

const Jobs = { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs', VisibilityTimeout: 360 } };

let server: Awaited<ReturnType<typeof serve>>;
afterEach(() => server.stop());

/** Serves the code, and sends it a message that holds the URL of its queue. */
async function run(file: string, code: string, properties: object = {}) {
  const template = samTemplate({ Jobs, Fn: samFunction({ ...POLLS_JOBS, ...properties }) });
  server = await serve(join(project({ 'template.json': template, [file]: code }), 'template.json'), '--handlers');
  const { endpoint } = server;
  const sqs = new SQS({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'a', secretAccessKey: 'a' } });
  const QueueUrl = `${endpoint}/000000000000/jobs`;
  await sqs.sendMessage({ QueueUrl, MessageBody: QueueUrl });
}

test.each([
  ['src/index.js', "const { SQS } = require('@aws-sdk/client-sqs'); exports.handler ="],
  ['src/index.mjs', "import { SQS } from '@aws-sdk/client-sqs'; export const handler ="],
])("in %s, a call to a queue URL with another host is still made under the function's role", async (file, start) => {
  const purge = 'new SQS().purgeQueue({ QueueUrl: Records[0].body })';
  await run(file, `${start} ({ Records }) => ${purge}.then(() => console.log('purged'));`);
  expect(await server.printed(/Fn: (threw|INFO purged)/)).toMatch(/Fn: threw .*not authorized/);
});

test('a log cannot move the cursor, nor pass for a line of our own', async () => {
  await run('src/index.js', String.raw`exports.handler = async () => console.error('one\x1b[2J\ntwo')`);
  expect(await server.printed(/two/)).toContain('Z  Fn: ERROR one\\u001b[2J\n    two\n');
});

test('a line has the time at which it was logged, although nothing else has moved the clock', async () => {
  const pause = 'await new Promise((resolve) => setTimeout(resolve, 1100))';
  await run('src/index.js', `exports.handler = async () => { console.log('one'); ${pause}; console.log('two'); }`);
  const [first, second] = (await server.printed(/INFO two/)).match(/\S+(?= {2}Fn: INFO)/g)!;
  expect(Date.parse(second)).toBeGreaterThan(Date.parse(first));
});

test('a consumer that is switched is logged, since its code then just goes quiet', async () => {
  await run('src/index.js', 'exports.handler = async () => {}');
  const body = JSON.stringify({ queue: 'Jobs', mode: 'stopped' });
  await fetch(`${server.endpoint}/_control/consumer`, { method: 'POST', body });
  expect(await server.printed(/was stopped/)).toContain('Z  Jobs: its consumer was stopped\n');
});

test('a timeout is logged', async () => {
  await run('src/index.js', 'exports.handler = async () => { for (;;); }', { Timeout: 1 });
  expect(await server.printed(/timed out/)).toContain('Fn: timed out after 1 s');
});
