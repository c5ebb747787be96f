/* eslint-disable @typescript-eslint/no-require-imports -- measures the compiled package */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DeleteMessageCommand, ReceiveMessageCommand, SendMessageCommand, SQS, SQSClient } from '@aws-sdk/client-sqs';
import { Server } from './serve/servers';
import { Traffic } from './serve/traffic';
import { median, printTable, sideBySide } from './support/measure';
import type * as Testing from '../src/testing';
import { arn } from './support/cloudformation';

const { emulate }: typeof Testing = require('../lib/testing');

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const BODY = 'x'.repeat(256);
const CYCLES = 600;
const MESSAGES = 50_000;
const POLICY = { Statement: [{ Effect: 'Allow', Action: 'sqs:*', Resource: arn('Orders') }] };
const TEMPLATE = {
  Resources: {
    Orders: { Type: 'AWS::SQS::Queue' },
    Role: { Type: 'AWS::IAM::Role', Properties: { Policies: [{ PolicyName: 'consume', PolicyDocument: POLICY }] } },
    Fulfil: { Type: 'AWS::Lambda::Function', Properties: { Role: arn('Role') } },
    Mapping: {
      Type: 'AWS::Lambda::EventSourceMapping',
      Properties: { EventSourceArn: arn('Orders'), FunctionName: { Ref: 'Fulfil' } },
    },
  },
};

/** This process's CPU time for each of `count` things, in microseconds. */
async function cpuEach(count: number, work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / count;
}

async function serverCpuEach(server: Server, count: number, work: () => Promise<unknown>): Promise<number> {
  const before = await server.usage();
  await work();
  return ((await server.usage()).cpu - before.cpu) / count;
}

function cycles(client: SQSClient, QueueUrl: string | undefined): Promise<number> {
  return cpuEach(CYCLES, async () => {
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      await client.send(new SendMessageCommand({ QueueUrl, MessageBody: BODY }));
      const { Messages: [message] = [] } = await client.send(new ReceiveMessageCommand({ QueueUrl }));
      if (message?.Body !== BODY) throw new Error('The message did not come back.');
      await client.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));
    }
  });
}

async function sdkCycle(fauxqs: Server): Promise<void> {
  const config = {
    endpoint: `http://127.0.0.1:${fauxqs.port}`,
    region: 'us-east-1',
    credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
  };
  const [remote, local] = [new SQS(config), new SQS(config)];
  const { QueueUrl } = await remote.createQueue({ QueueName: 'orders' });
  const aws = emulate(TEMPLATE);
  aws.attach(local);
  const serverCosts: number[] = [];
  const { ours, client } = await sideBySide(7, {
    ours: () => cycles(local, aws.queue('Orders').url),
    client: async () => {
      let cost = 0;
      serverCosts.push(await serverCpuEach(fauxqs, CYCLES, async () => (cost = await cycles(remote, QueueUrl))));
      return cost;
    },
  });
  const total = client + median(serverCosts);
  printTable(
    ['CPU, µs', 'Attached client', 'fauxqs, client and server', 'Ratio', 'fauxqs, client alone', 'Ratio'],
    [['SDK send, receive and delete', ours, total, total / ours, client, client / ours]],
  );
  remote.destroy();
}

/** Sends everything, lets `drain` take it, and checks the ledger. */
function throughQueue(drain: (aws: Testing.Emulation, queue: Testing.QueueHandle) => unknown): Promise<number> {
  const aws = emulate(TEMPLATE);
  const queue = aws.queue('Orders');
  return cpuEach(MESSAGES, async () => {
    for (let sent = 0; sent < MESSAGES; sent++) queue.send(BODY);
    await drain(aws, queue);
    if (queue.ledger.deleted !== MESSAGES) throw new Error(`Only ${queue.ledger.deleted} messages were deleted.`);
  });
}

function handledBy(code: Testing.HandlerModel | (() => Promise<void>)): () => Promise<number> {
  return () =>
    throughQueue((aws) => {
      aws.function('Fulfil').handle(code);
      return aws.advance(3600);
    });
}

/** fauxqs at its best: batches of ten on eight raw connections, with the client's own cost left out. */
async function testingApi(fauxqs: Server): Promise<void> {
  const { peer, ...ours } = await sideBySide(5, {
    peer: async () => {
      const traffic = await Traffic.open(fauxqs.port, { batch: 10, connections: 8 }, MESSAGES);
      const cost = await serverCpuEach(fauxqs, MESSAGES, () =>
        traffic.cycle(MESSAGES).then(() => traffic.drain(MESSAGES)),
      );
      await traffic.close();
      return cost;
    },
    'send, receive and delete': () =>
      throughQueue((_, queue) => {
        while (queue.depth > 0) for (const message of queue.receive({ max: 10 })) message.delete();
      }),
    'send, and a modelled handler': handledBy({}),
    'send, and a real handler': handledBy(async () => {}),
  });
  const rows = Object.entries(ours).map(([name, cost]) => [name, 1e6 / cost, 1e6 / peer, peer / cost]);
  printTable(['Messages a CPU second', 'Testing API', 'fauxqs', 'Ratio'], rows);
}

function firstTest(): void {
  const config = JSON.stringify({
    rootDir: join(__dirname, 'testing'),
    testMatch: ['**/first-test.cjs'],
    transform: {},
  });
  const args = [require.resolve('jest/bin/jest'), '--runInBand', '--config', config];
  const runs = Array.from({ length: 3 }, () =>
    JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' })),
  );
  printTable(
    ['A first Jest test', 'CPU, ms'],
    Object.keys(runs[0]).map((step) => [step, median(runs.map((run) => run[step]))]),
  );
}

async function main(): Promise<void> {
  const fauxqs = await Server.start('fauxqs');
  try {
    await sdkCycle(fauxqs);
    await testingApi(fauxqs);
  } finally {
    await fauxqs.stop();
  }
  firstTest();
}

void main();
