import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { serve } from '../support/serve';

const page = readFileSync(join(__dirname, '../../docs/guides/handlers.md'), 'utf8');
const [banner, log] = [...page.matchAll(/```text\n(.*?)```/gs)].map(([, block]) => block);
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
  server = await serve(join(folder, 'template.yaml'), '--handlers');
  expect(general(server.banner)).toContain(general(banner));
  const { endpoint } = server;
  const sqs = new SQS({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'a', secretAccessKey: 'a' } });
  await sqs.sendMessage({ QueueUrl: `${endpoint}/000000000000/orders`, MessageBody: '{"order":1}' });
  expect(general(await server.printed(/billing order/))).toContain(general(log));
});

test('with the settings that the page shows, the image runs by its command', async () => {
  server = await serve(join(folder, 'template.yaml'), '--handlers', '--config', join(folder, 'commands.yaml'));
  expect(server.banner).toContain('Thumbnails  python3 -m awslambdaric thumbnails.handler');
  expect(server.banner).not.toMatch(/Cannot run|warning/);
});
