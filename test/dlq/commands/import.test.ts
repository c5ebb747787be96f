import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { incident } from '../support/emulator';
import { scratchFile, scratchFolder } from '../support/files';
import { deny, failEntries } from '../support/proxy';
import { grouped, numbered, ofGroup, redriveTo, sorted } from '../support/queues';

const fileOf = (messages) =>
  scratchFile(messages.map((message) => `${JSON.stringify({ version: 1, ...message })}\n`).join(''));

test.concurrent('an exported message is sent again whole: binary attributes, tenant and trace header', async () => {
  const MessageAttributes = {
    seal: { DataType: 'Binary.gzip', BinaryValue: Uint8Array.of(0, 255, 10) },
    n: { DataType: 'Number', StringValue: '12' },
  };
  const trace = 'Root=1-5759e988-bd862e3fe1be46a994272793';
  const MessageSystemAttributes = { AWSTraceHeader: { DataType: 'String', StringValue: trace } };
  const { work, run } = await incident([
    { MessageBody: 'größe\r\n😀', MessageGroupId: 'acme', MessageAttributes, MessageSystemAttributes },
  ]);
  const file = scratchFile();
  await run('export', work.name, file);
  expect(await run('import', work.name, file, '--yes')).toMatchObject({
    exitCode: 0,
    stdout: `Sent 1 message to ${work.name}.\n`,
  });
  expect(await work.take()).toMatchObject([
    { Body: 'größe\r\n😀', MessageAttributes, Attributes: { MessageGroupId: 'acme', AWSTraceHeader: trace } },
  ]);
});

test.concurrent.each([
  ['is empty', { body: '' }],
  ['Invalid characters', { body: '\x00' }],
  ['shorter than 2048 bytes', { body: 'x'.repeat(2049) }],
  ['reserved', { attributes: { 'AWS.x': { DataType: 'String', StringValue: 'v' } } }],
  ['needs a "groupId"', { groupId: undefined }],
])('a record that the queue would refuse is named before anything is sent: %s', async (cause, fault) => {
  const { work, run, calls } = await incident([], { fifo: true, attributes: { MaximumMessageSize: '2048' } });
  const good = { body: 'a', groupId: 'g' };
  const { exitCode, stderr } = await run(
    'import',
    work.name,
    fileOf([...Array(999).fill(good), { ...good, ...fault }]),
    '--yes',
  );
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(new RegExp(`jsonl:1000: .*${cause}`));
  expect(calls('SendMessageBatch')).toEqual([]);
});

test.concurrent(
  'deduplication swallows neither an original, nor identical records, nor a second import on purpose',
  async () => {
    const { work, run } = await incident(grouped(['a0']), {
      fifo: true,
      attributes: { ContentBasedDeduplication: 'true' },
    });
    const file = fileOf(Array(2).fill({ body: 'a0', groupId: 'a', deduplicationId: 'a0' }));
    await run('import', work.name, file, '--yes');
    await run('import', work.name, file, '--yes');
    expect(await work.takeBodies()).toEqual(Array(4).fill('a0'));
  },
);

test.concurrent.each([
  ['another queue', (arn) => arn.replace(/[^:]+$/, 'invoices')],
  ['its namesake in another account', (arn) => arn.replace(/:\d{12}:/, ':123456789012:')],
])('messages that failed in %s are sent only with --any-source', async (_, other) => {
  const { work, run } = await incident([]);
  const file = fileOf([{ body: 'a', source: work.arn }, { body: 'b', source: other(work.arn) }, { body: 'c' }]);
  for (const flag of ['--yes', '--dry-run']) {
    expect(await run('import', work.name, file, flag)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`1 message in ${file} failed in ${other(work.arn)}`),
    });
  }
  expect(await work.takeBodies()).toEqual([]);
  expect(await run('import', work.name, file, '--any-source', '--yes')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`Failed in ${work.name} (1), `),
  });
  expect(await work.takeBodies()).toEqual(['a', 'b', 'c']);
});

test.concurrent('an export can be put back into its DLQ, unless sharing it would then hide their source', async () => {
  const { dlq, queue, run } = await incident(['a']);
  const file = scratchFile();
  await run('export', dlq.name, file, '--drain', '--yes');
  expect((await run('import', dlq.name, file, '--yes')).exitCode).toBe(0);
  await queue(redriveTo(dlq));
  expect((await run('import', dlq.name, file, '--yes')).exitCode).toBe(2);
  expect(await dlq.takeBodies()).toEqual(['a']);
});

test.concurrent('large messages are spread over batches', async () => {
  const { work, run, calls } = await incident([]);
  await run('import', work.name, fileOf(numbered(5).map((body) => ({ body: body.padEnd(400_000) }))), '--yes');
  expect(calls('SendMessageBatch')).toHaveLength(3);
  expect(await work.counts()).toEqual({ visible: 5, hidden: 0 });
});

test.concurrent('a second run sends only what the first did not', async () => {
  const { work, run, proxy, calls } = await incident([]);
  const bodies = [...numbered(50), ...numbered(50)];
  const file = fileOf(bodies.map((body) => ({ body })));
  proxy.fault = (call) => (calls('SendMessageBatch').length > 3 ? deny('SendMessageBatch')(call) : undefined);
  expect(await run('import', work.name, file, '--yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Not sent: 70 messages'),
  });
  proxy.fault = undefined;
  expect(await run('import', work.name, file, '--yes')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/Skipping +30/),
  });
  expect(sorted(await work.takeBodies())).toEqual(sorted(bodies));
  expect(existsSync(`${file}.${work.name}.progress`)).toBe(false);
});

test.concurrent(
  'a refused FIFO record holds back its group, which follows in order once the record is mended',
  async () => {
    const { work, run, proxy } = await incident([], { fifo: true });
    const file = fileOf(['a0', 'b0', 'a-bad', 'b1', 'a2'].map((body) => ({ body, groupId: body[0] })));
    proxy.fault = (call) =>
      call.action === 'SendMessageBatch'
        ? failEntries(call, ({ MessageBody }) => MessageBody === 'a-bad', true)
        : undefined;
    expect(await run('import', work.name, file, '--yes')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/jsonl:3: .*refused it/),
    });
    writeFileSync(file, readFileSync(file, 'utf8').replace('a-bad', 'a1'));
    await run('import', work.name, file, '--yes');
    const bodies = await work.takeBodies();
    expect([ofGroup('a', bodies), ofGroup('b', bodies)]).toEqual([
      ['a0', 'a1', 'a2'],
      ['b0', 'b1'],
    ]);
  },
);

/** An import of 50 messages that can be run until it has sent one batch, or to its end. */
async function stoppableImport() {
  const { work, run, proxy } = await incident([]);
  const file = fileOf(numbered(50).map((body) => ({ body })));
  const send = (batches: number) => {
    proxy.fault = (call) =>
      call.action === 'SendMessageBatch' && batches-- <= 0 ? deny(call.action)(call) : undefined;
    return run('import', work.name, file, '--yes');
  };
  return { work, journal: `${file}.${work.name}.progress`, sendOneBatch: () => send(1), finish: () => send(Infinity) };
}

test.concurrent('an import that stops twice sends each message once, and keeps its progress private', async () => {
  const { work, journal, sendOneBatch, finish } = await stoppableImport();
  await sendOneBatch();
  await sendOneBatch();
  expect(statSync(journal).mode.toString(8)).toBe('100600');
  await finish();
  expect(sorted(await work.takeBodies())).toEqual(sorted(numbered(50)));
});

test.concurrent('what was sent to a namesake of the queue in another Region is not skipped', async () => {
  const { work, journal, sendOneBatch, finish } = await stoppableImport();
  await sendOneBatch();
  await work.take();
  writeFileSync(journal, readFileSync(journal, 'utf8').replace('us-east-1', 'eu-west-1'));
  await finish();
  expect(sorted(await work.takeBodies())).toEqual(sorted(numbered(50)));
});

test.concurrent.each([
  ['standard input', '-'],
  ['a folder', scratchFolder()],
])('%s is refused, since it cannot be read twice', async (_, path) => {
  const { work, run } = await incident([]);
  expect(await run('import', work.name, path, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${path} is not a regular file`),
  });
});

test.concurrent('a message of no known source is sent, though the DLQ that it was exported from is gone', async () => {
  const { work, run } = await incident([]);
  await run('import', work.name, fileOf([{ body: 'a', queue: `${work.arn}-deleted` }]), '--yes');
  expect(await work.takeBodies()).toEqual(['a']);
});
