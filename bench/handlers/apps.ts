/** One queue and one trivial function, run by `serve --handlers` and by MiniStack. */
import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Lambda, Runtime } from '@aws-sdk/client-lambda';
import { SQS } from '@aws-sdk/client-sqs';
import { strToU8, zipSync } from 'fflate';
import { CLI } from '../support/cli';

export interface Language {
  readonly runtime: Runtime;
  readonly file: string;
  readonly code: string;
}

export interface RunningApp {
  readonly process: ChildProcess;
  readonly sqs: SQS;
  readonly queueUrl: string;
}

export type Starter = (language: Language, folder: string) => Promise<RunningApp>;

/** Both get this and nothing else of our environment, so both find the same Node and the same Python. */
const { PATH } = process.env;
const ACCOUNT = '000000000000';
const CLIENT = { region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } };
const FUNCTION = { Handler: 'index.handler', Timeout: 20 };

function appOn(port: number, process: ChildProcess): RunningApp {
  const endpoint = `http://127.0.0.1:${port}`;
  return { process, sqs: new SQS({ ...CLIENT, endpoint }), queueUrl: `${endpoint}/${ACCOUNT}/jobs` };
}

export const startOurs: Starter = async ({ runtime, file, code }, folder) => {
  const Events = { Jobs: { Type: 'SQS', Properties: { Queue: { 'Fn::GetAtt': ['Jobs', 'Arn'] }, BatchSize: 10 } } };
  const Resources = {
    Jobs: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' } },
    Work: { Type: 'AWS::Serverless::Function', Properties: { ...FUNCTION, Runtime: runtime, CodeUri: '.', Events } },
  };
  writeFileSync(join(folder, 'template.json'), JSON.stringify({ Transform: 'AWS::Serverless-2016-10-31', Resources }));
  writeFileSync(join(folder, file), code);
  const port = await freePort();
  const args = [CLI, 'serve', 'template.json', '--handlers', '--port', `${port}`];
  const child = spawn(process.execPath, args, { cwd: folder, env: { PATH }, stdio: 'ignore' });
  await untilListening(port, child);
  return appOn(port, child);
};

/** Unless it is told otherwise, MiniStack listens on every interface, and looks for containers to remove. */
export const miniStackStarter =
  (command: string): Starter =>
  async ({ runtime, file, code }, folder) => {
    const port = await freePort();
    const env = {
      PATH,
      TMPDIR: folder,
      GATEWAY_PORT: `${port}`,
      BIND_HOST: '127.0.0.1',
      SFTP_ENABLED: '0',
      IOT_MTLS_ENABLED: '0',
      DOCKER_HOST: `unix://${join(folder, 'no-docker')}`,
      AWS_EC2_METADATA_DISABLED: 'true',
      LOG_LEVEL: 'WARNING',
    };
    const child = spawn(command, [], { cwd: folder, env, stdio: 'ignore' });
    await untilListening(port, child);
    const app = appOn(port, child);
    const lambda = new Lambda({ ...CLIENT, endpoint: `http://127.0.0.1:${port}` });
    await app.sqs.createQueue({ QueueName: 'jobs' });
    await lambda.createFunction({
      ...FUNCTION,
      FunctionName: 'work',
      Runtime: runtime,
      Role: `arn:aws:iam::${ACCOUNT}:role/work`,
      Code: { ZipFile: zipSync({ [file]: strToU8(code) }) },
    });
    const EventSourceArn = `arn:aws:sqs:${CLIENT.region}:${ACCOUNT}:jobs`;
    await lambda.createEventSourceMapping({ FunctionName: 'work', EventSourceArn, BatchSize: 10 });
    lambda.destroy();
    return app;
  };

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function untilListening(port: number, child: ChildProcess): Promise<void> {
  while (child.exitCode === null) {
    const socket = connect(port, '127.0.0.1');
    const isOpen = await once(socket, 'connect').catch(() => false);
    socket.destroy();
    if (isOpen) return;
    await sleep(20);
  }
  throw new Error(`${child.spawnfile} exited with ${child.exitCode}`);
}
