import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { incident } from '../support/emulator';
import { scratchFile, scratchFolder } from '../support/files';
import { grouped, numbered, sorted } from '../support/queues';
import { bodiesIn } from '../support/world';

const FRAGMENT = '{"version":1,"id":"cut sh';
const DRAINS = [
  ['export', (file: string) => [file, '--drain']],
  ['purge', (file: string) => ['--export', file]],
] as const;

test.concurrent.each(DRAINS)(
  '%s cuts nothing that another run wrote while it waited at its question',
  async (command, into) => {
    const { dlq, run, answer } = await incident(numbered(30));
    const file = scratchFile(FRAGMENT);
    const afterAnotherRun = async () => {
      await run('export', dlq.name, file, '--drain', '--yes');
      await dlq.send(['late']);
      return 'y';
    };
    expect((await answer([afterAnotherRun], command, dlq.name, ...into(file))).exitCode).toBe(0);
    expect(readFileSync(`${file}.torn`, 'utf8')).toBe(`${FRAGMENT}\n`);
    expect(sorted(bodiesIn(file))).toEqual(sorted([...numbered(30), 'late']));
  },
);

test.concurrent('a suspended run keeps the file from the others, by any path, until it is killed', async () => {
  const { work, dlq, proxy, spawn, connect } = await incident(numbered(5));
  const [file, symbolic, hard] = [scratchFile(''), scratchFile(), scratchFile()];
  symlinkSync(file, symbolic);
  linkSync(file, hard);
  const { child, result } = spawn('export', dlq.name, file, '--drain', '--yes');
  await new Promise<void>((resolve) => {
    proxy.fault = ({ action }) => {
      if (action !== 'ReceiveMessage') return undefined;
      child.kill('SIGSTOP');
      resolve();
      return 'drop';
    };
  });

  const { run, calls } = await connect();
  const others = [
    await run('export', dlq.name, file, '--drain', '--yes'),
    await run('export', dlq.name, hard),
    await run('purge', dlq.name, '--export', symbolic, '--yes'),
    await run('import', work.name, symbolic, '--yes'),
  ];
  child.kill('SIGKILL');
  await result;
  expect(others).toMatchObject(Array(4).fill({ exitCode: 2, stderr: expect.stringContaining('Another run') }));
  expect(calls('ReceiveMessage')).toEqual([]);

  expect((await run('export', dlq.name, file, '--drain', '--yes')).exitCode).toBe(0);
  expect(sorted(bodiesIn(file))).toEqual(numbered(5));
});

test.concurrent.each([
  ['removed', (file) => rmSync(file)],
  ['emptied', (file) => truncateSync(file)],
  ['added to', (file) => appendFileSync(file, FRAGMENT)],
  ['replaced by a copy', (file) => renameSync(scratchFile(readFileSync(file)), file)],
])('a drain deletes no more once its file is %s', async (_, meddle) => {
  const { dlq, run, proxy, calls } = await incident(numbered(30));
  const file = scratchFile();
  proxy.fault = ({ action }) => void (action === 'DeleteMessageBatch' && calls(action).length === 1 && meddle(file));
  expect(await run('export', dlq.name, file, '--drain', '--yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`Something else changed ${file}`),
  });
  expect(await dlq.counts()).toEqual({ visible: 20, hidden: 0 });
});

test.concurrent.each([
  ['-', '"$@"'],
  ['/dev/stdout', '"$@" > out.jsonl'],
  ['/dev/stderr', '"$@" 2> out.jsonl'],
  ['out.jsonl', '"$@" >> out.jsonl'],
  ['out.jsonl', '"$@" 2> out.jsonl'],
  ['/dev/stdout', '"$@"'],
  ['/dev/null', '"$@"'],
  ['pipe', 'mkfifo pipe; "$@"'],
  ['.', '"$@"'],
])('a drain into %s, run as %s, is refused before any message is read', async (file, script) => {
  const { dlq, shell, calls } = await incident(['a']);
  const cwd = scratchFolder();
  const result = await shell(script, ['export', dlq.name, file, '--drain', '--yes'], { cwd });
  const redirected = script.includes('2>') ? readFileSync(join(cwd, 'out.jsonl'), 'utf8') : '';
  expect(result.exitCode).toBe(2);
  expect(result.stderr + redirected).toContain('Give the name of a file');
  expect([calls('ReceiveMessage'), existsSync(join(cwd, '-'))]).toEqual([[], false]);
});

test.concurrent('a declined export leaves no file', async () => {
  const { dlq, answer } = await incident(['a']);
  const folder = scratchFolder();
  await answer(['n'], 'export', dlq.name, join(folder, 'out.jsonl'), '--drain');
  expect(readdirSync(folder)).toEqual([]);
});

test.concurrent('a torn line stays where it is if it cannot be kept elsewhere', async () => {
  const { dlq, run } = await incident(['a']);
  const file = scratchFile(FRAGMENT);
  mkdirSync(`${file}.torn`);
  expect((await run('export', dlq.name, file, '--drain', '--yes')).exitCode).toBe(2);
  expect([readFileSync(file, 'utf8'), await dlq.takeBodies()]).toEqual([FRAGMENT, ['a']]);
});

test.concurrent('a last record that lacks only its line break is kept, and the next starts a new line', async () => {
  const { dlq, run } = await incident(['new']);
  const file = scratchFile(JSON.stringify({ version: 1, queue: dlq.arn, body: 'old' }));
  expect((await run('export', dlq.name, file, '--drain', '--yes')).exitCode).toBe(0);
  expect(bodiesIn(file)).toEqual(['old', 'new']);
});

test.concurrent('an import keeps its file from a second import and from an export', async () => {
  const { work, dlq, run, answer } = await incident(['a']);
  const file = scratchFile();
  await run('export', dlq.name, file);
  const others = [];
  const afterOthersTried = async () => {
    others.push(await run('import', work.name, file, '--yes'), await run('export', dlq.name, file));
    return 'y';
  };
  await answer([afterOthersTried], 'import', work.name, file);
  expect(others).toMatchObject(Array(2).fill({ exitCode: 2, stderr: expect.stringContaining('Another run') }));
  expect(await work.takeBodies()).toEqual(['a']);
});

test.concurrent('an import sends nothing from a file that was edited while it waited at its question', async () => {
  const { work, answer, calls } = await incident([]);
  const file = scratchFile('{"version":1,"body":"checked"}\n');
  const afterAnEdit = async () => {
    writeFileSync(file, '{"version":1,"body":"never checked"}\n');
    return 'y';
  };
  expect(await answer([afterAnEdit], 'import', work.name, file)).toMatchObject({
    exitCode: 2,
    screen: expect.stringContaining('changed after it was checked'),
  });
  expect(calls('SendMessageBatch')).toEqual([]);
});

describe('files that an earlier release wrote', () => {
  const copyOf = (name: string) => scratchFile(readFileSync(join(__dirname, 'fixtures', `${name}.jsonl`)));
  const STANDARD = [
    { Body: '{"type":"order","amount":5}' },
    { Body: 'größe\r\n😀' },
    {
      Body: '{oops',
      MessageAttributes: {
        tenant: { DataType: 'String', StringValue: 'acme' },
        tries: { DataType: 'Number', StringValue: '3' },
      },
      Attributes: { MessageGroupId: 'acme', AWSTraceHeader: 'Root=1-5759e988-bd862e3fe1be46a994272793' },
    },
  ];
  const FIFO = ['a0', 'a1', 'a2', 'b0', 'b1'].map((Body) => ({ Body, Attributes: { MessageGroupId: Body[0] } }));
  const seal = { DataType: 'Binary.gzip', BinaryValue: Uint8Array.of(0, 255, 10) };
  const BINARY = [{ Body: 'sealed', MessageAttributes: { seal } }];
  const byBody = (messages) => [...messages].sort((a, b) => (a.Body < b.Body ? -1 : 1));

  test.concurrent.each([
    ['standard', 'orders', STANDARD],
    ['fifo', 'orders.fifo', FIFO],
    ['binary', 'orders', BINARY],
  ])('the %s file is imported whole, before and after it is added to', async (fixture, name, expected) => {
    const fifo = fixture === 'fifo';
    const { work, run } = await incident(fifo ? grouped(['new']) : ['new'], { name, fifo });
    const file = copyOf(fixture);
    expect((await run('import', name, file, '--yes')).exitCode).toBe(0);
    expect(byBody(await work.take())).toMatchObject(byBody(expected));

    expect((await run('export', name, file, '--drain', '--yes')).exitCode).toBe(0);
    expect((await run('import', name, file, '--yes')).exitCode).toBe(0);
    expect(byBody(await work.take())).toMatchObject(byBody([...expected, { Body: 'new' }]));
  });

  test.concurrent('the torn file is imported whole once an export has finished it', async () => {
    const { work, run } = await incident(['m4', 'm5'], { name: 'orders' });
    const file = copyOf('torn');
    expect(await run('import', 'orders', file, '--yes')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/jsonl:5: .*cut short.*dlq export/),
    });
    expect((await run('export', 'orders', file, '--drain', '--yes')).exitCode).toBe(0);
    expect((await run('import', 'orders', file, '--yes')).exitCode).toBe(0);
    expect(sorted(await work.takeBodies())).toEqual(numbered(6));
  });
});

test.concurrent('the plan says what the file holds already, or on which line it is no export', async () => {
  const { dlq, run, answer } = await incident(['a']);
  const file = scratchFile();
  const plan = async () => (await answer(['n'], 'export', dlq.name, file, '--drain')).screen;
  await run('export', dlq.name, file);
  expect(await plan()).toContain(`${file}, which already holds 1 message`);
  appendFileSync(file, 'my notes\n');
  expect(await plan()).toContain(`${file}:2: not valid JSON`);
});
