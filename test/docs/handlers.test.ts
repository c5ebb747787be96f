import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { patternOf, servePage } from './served-commands';
import { serve } from '../support/serve';

const { commands, outputs } = servePage('guides/handlers.md');
const [plain, forwarding] = commands.map(([path, ...options]) => [join(__dirname, 'handlers', path), ...options]);
const folder = join(__dirname, 'handlers');

/** Without what differs between machines and runs. */
const general = (text: string) =>
  text
    .replaceAll(`${relative('.', folder)}/`, '')
    .replace(/^\d{4}-[\d-]+T[\d:]+Z/gm, 'TIME')
    .replace(/^ {2}Code for .*\n/m, '');

let server: Awaited<ReturnType<typeof serve>>;
afterEach(() => server.stop());

test('serve --handlers prints the banner and the log that the page shows', async () => {
  server = await serve(...plain);
  const { endpoint } = server;
  const sqs = new SQS({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'a', secretAccessKey: 'a' } });
  await sqs.sendMessage({ QueueUrl: `${endpoint}/000000000000/orders`, MessageBody: '{"order":1}' });
  expect(general(await server.printed(/billing order/))).toMatch(patternOf(general(outputs[0])));
});

test('with the settings that the page shows, the image runs by its command', async () => {
  server = await serve(...plain, '--config', join(folder, 'commands.yaml'));
  expect(server.banner).toContain('Thumbnails  python3 -m awslambdaric thumbnails.handler');
  expect(server.banner).not.toMatch(/Cannot run|warning/);
});

test('with --forward, a call to S3 is answered by the other emulator', async () => {
  const other = createServer((request, response) => response.end(`answer to ${request.url}`)).listen(0, '127.0.0.1');
  await once(other.unref(), 'listening');
  const { port } = other.address() as AddressInfo;
  server = await serve(...forwarding.map((word) => word.replace(/:5000$/, `:${port}`)));
  const authorization = 'AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/s3/aws4_request, Signature=0';
  const answer = await fetch(`${server.endpoint}/invoices/1.pdf`, { headers: { authorization } });
  expect(await answer.text()).toBe('answer to /invoices/1.pdf');
  other.close();
});
