/** These run the built command, since what is tested is the end of its process. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { AddressInfo, createServer, Socket } from 'node:net';
import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { POLLS_JOBS, project, samFunction, samTemplate } from './project';
import { until } from './until';

const Jobs = { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs', VisibilityTimeout: 360 } };
const CLI = join(__dirname, '../../bundle/cli.js');

/** Each process runs `connect`, and so holds a connection that closes only when the process has ended. */
async function startWitness() {
  const open = new Set<Socket>();
  const witness = createServer((socket) => {
    open.add(socket);
    socket.on('close', () => open.delete(socket)).on('error', () => {});
    socket.resume();
  });
  await once(witness.listen(0, '127.0.0.1'), 'listening');
  const connect = `require('node:net').connect(${(witness.address() as AddressInfo).port}, '127.0.0.1')`;
  return { open, witness, connect };
}

test.each(['SIGKILL', 'SIGINT'] as const)('after %s in a build of --watch, nothing of it is left', async (signal) => {
  const { open, witness, connect } = await startWitness();
  const cwd = project({ 'cdk.json': { app: 'node app.js && true' }, 'app.js': connect });
  const serve = spawn(process.execPath, [CLI, 'serve', '--watch', '--port', '0'], { cwd });
  await until(() => open.size === 1);
  serve.kill(signal);
  witness.close();
  await until(() => open.size === 0 && readdirSync(join(cwd, 'cdk.out')).length === 0);
  expect(open.size).toBe(0);
});

test.each(['SIGKILL', 'SIGTERM', 'SIGHUP'] as const)(
  'after %s, no child, grandchild or file is left',
  async (signal) => {
    const { open, witness, connect } = await startWitness();
    const InlineCode = `exports.handler = async () => {
    require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(connect)}], { stdio: 'ignore' });
    await require('node:events').once(${connect}, 'connect');
    console.log('spinning in', __dirname);
    for (;;);
  };`;
    const Fn = samFunction({ ...POLLS_JOBS, CodeUri: undefined, InlineCode });
    const cwd = project({ 'template.json': samTemplate({ Jobs, Fn }) });
    const serve = spawn(process.execPath, [CLI, 'serve', 'template.json', '--handlers', '--port', '0'], { cwd });
    let output = '';
    serve.stdout.on('data', (chunk) => (output += chunk));
    try {
      await until(() => output.includes('Ctrl+C'));
      const endpoint = /http:\/\/127\.0\.0\.1:\d+/.exec(output)![0];
      const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
      const QueueUrl = `${endpoint}/000000000000/jobs`;
      await new SQS({ endpoint, credentials, region: 'us-east-1' }).sendMessage({ QueueUrl, MessageBody: 'go' });
      await until(() => open.size === 2 && /spinning in .*\n/.test(output));
    } finally {
      serve.kill(signal);
      witness.close();
    }
    const codeFolder = /spinning in (.*)/.exec(output)![1];
    await until(() => open.size === 0 && !existsSync(codeFolder));
    expect(open.size).toBe(0);
  },
);
