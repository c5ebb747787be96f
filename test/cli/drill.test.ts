import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NO_DLQ } from '../drills/drilling';
import { cli } from '../support/cli';
import { FROM_TOPIC, POLLED, queue, REPEAT_ALARM, stackWith } from '../support/sound-stack';

const directory = mkdtempSync(join(tmpdir(), 'drill-'));
afterAll(() => rmSync(directory, { recursive: true }));

function write(name, template) {
  writeFileSync(join(directory, name), JSON.stringify(template));
  return join(directory, name);
}

const sound = write('sound.json', stackWith(REPEAT_ALARM));
const faulty = write('faulty.json', stackWith(NO_DLQ));

test('a sound stack exits with 0 and still tells what happened and who was told', async () => {
  const { exitCode, stdout, stderr } = await cli('drill', sound);

  expect([exitCode, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^Queue +delivery +poison +outage +slow +burst +flaky\nJobs( +✓ pass){6}\n/);
  expect(stdout.replace(/\s+/g, ' ')).toContain('ParkedDepth told https://pager.example.com after 28 min');
});

test('a failure exits with 1 and shows the story of a message', async () => {
  const { exitCode, stdout } = await cli('drill', faulty);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/7 d +expired and lost/);
});

test('a skipped drill is no failure, and says which option would run it', async () => {
  const { exitCode, stdout } = await cli('drill', write('polled.json', stackWith(POLLED)));

  expect(exitCode).toBe(0);
  expect(stdout).toContain('--processing-time');
});

test('with several stacks and long names, the report fits 100 columns', async () => {
  const long = write('long.json', stackWith(NO_DLQ, { [`Warehouse${'Restocking'.repeat(6)}`]: queue() }));
  const { stdout } = await cli('drill', sound, long, '--verbose');

  expect(stdout).toMatch(/^long\n {2}Jobs .*\n.*\nsound\n {2}Jobs /m);
  expect(stdout.split('\n').filter((line) => line.length > 100)).toEqual([]);
});

test('JSON has the promised fields, and figures with units', async () => {
  const { drills, totals, version } = JSON.parse(
    (await cli('drill', faulty, '--format', 'json', '--drill', 'poison,outage', '--seed', '7')).stdout,
  );

  expect([version, totals]).toEqual([1, { pass: 0, fail: 2, skipped: 0, error: 2, warning: 0 }]);
  expect(drills[1]).toMatchObject({
    drill: 'outage',
    resource: 'Jobs',
    verdict: 'fail',
    severity: 'error',
    impact: 'unseen',
    cures: [{ rule: 'no-dlq', resource: 'Jobs' }],
    summary: expect.any(String),
    seed: 7,
    figures: { survivedFor: { value: 604_800, unit: 'seconds' }, failingPagedAfter: { value: null } },
  });
});

test('JUnit has a case for each drill', async () => {
  const { stdout } = await cli('drill', write('junit.json', stackWith(NO_DLQ, POLLED)), '--format', 'junit');

  expect(stdout).toContain('<testsuite name="Jobs" tests="6" failures="2" skipped="1">');
  expect(stdout).toMatch(/<testcase name="poison"[^>]*><failure [^>]*type="lost">[^<]*expired and lost/);
});

test('text from a template stays text', async () => {
  const hostile = write(
    'hostile.json',
    stackWith(FROM_TOPIC, { 'OnCall.Subscription.0.Endpoint': 'https://x/\u001b[2J<b>\n✓' }),
  );

  expect((await cli('drill', hostile, '--verbose')).stdout).not.toMatch(/\u001b|^✓/m);
  expect((await cli('drill', hostile, '--format', 'junit')).stdout).not.toMatch(/\u001b|<b>/);
});

test('what no drill covers is listed, and a run that judged nothing is no pass', async () => {
  const DeadLetterConfig = { Arn: { 'Fn::GetAtt': ['OrdersDlq', 'Arn'] } };
  const Targets = [{ Id: 'main', Arn: 'arn:aws:lambda:us-east-1:111122223333:function:main', DeadLetterConfig }];
  const Off = {
    Type: 'AWS::Events::Rule',
    Properties: { State: 'DISABLED', ScheduleExpression: 'rate(1 day)', Targets },
  };
  const { exitCode, stdout } = await cli('drill', write('idle.json', { Resources: { OrdersDlq: queue(), Off } }));

  expect(exitCode).toBe(2);
  expect(stdout).toMatch(/no work queue to drill[^]*OrdersDlq: it is there for failures/);
});

test('--queue chooses among the queues', async () => {
  const { stdout } = await cli(
    'drill',
    write('two.json', stackWith({ Chores: queue() })),
    '--queue',
    'Chores',
    '--format',
    'json',
  );

  expect(new Set(JSON.parse(stdout).drills.map(({ resource }) => resource))).toEqual(new Set(['Chores']));
});

test.each([
  [['--queue', 'Job'], 'Choose from: Jobs'],
  [['--drill', 'posion'], 'The drills are delivery, poison'],
  [['--page-within', '30'], 'with its unit'],
  [['--page-within', '10s'], 'from 1 minute to 14 days'],
  [['--ride-out', 'Jobs=soon'], 'such as 90s, 30m'],
  [['--ride-out', '=5m'], 'Name a queue'],
  [['--page-within', 'Job=30m'], 'Choose from: Jobs'],
  [['--fail-on', 'errors'], 'error, warning'],
  [['--burst', '0'], 'whole number'],
  [['--processing-time', 'long'], 'number above 0'],
])('%j is refused with exit 2', async (args, advice) => {
  const { exitCode, stdout, stderr } = await cli('drill', sound, ...args);

  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toContain(advice);
});

const late = write('late.json', stackWith(REPEAT_ALARM, { 'JobsAge.Threshold': 28_800 }));
const empty = write('empty.json', { Resources: { Files: { Type: 'AWS::S3::Bucket' } } });
const unsure = write('unsure.json', stackWith(REPEAT_ALARM, POLLED));

test.each([
  [0, late, []],
  [1, late, ['--fail-on', 'warning']],
  [1, late, ['--page-within', '1h']],
  [1, late, ['--page-within', 'Jobs=1h30m']],
  [0, late, ['--page-within', 'Jobs=9h', '--page-within', '30m', '--fail-on', 'warning']],
  [1, sound, ['--ride-out', '20m']],
  [0, faulty, ['--fail-on', 'never']],
  [1, unsure, ['--fail-on-not-checked']],
  [0, unsure, ['--fail-on-not-checked', '--processing-time', 'Jobs=2']],
  [2, unsure, ['--drill', 'slow']],
  [2, unsure, ['--drill', 'slow', '--allow-empty']],
  [2, empty, []],
  [0, empty, ['--allow-empty']],
])('exits with %i (case %#)', async (expected, file, args) => {
  expect((await cli('drill', file, ...args)).exitCode).toBe(expected);
});

describe.each(['text', 'json', 'junit', 'markdown', 'html'])('%s', (format) => {
  test('gives severities and cures, and puts what is lost before what is unseen or thin', async () => {
    const changes = { 'JobsAge.Threshold': 28_800, 'Runner.Timeout': 30, 'Trigger.FunctionResponseTypes': undefined };
    const { stdout } = await cli('drill', write('ranked.json', stackWith(REPEAT_ALARM, changes)), '--format', format);

    expect(stdout).toContain('warning');
    expect(stdout).toMatch(/no-partial-batch-response[^]*pages-late[^]*visibility-lacks-margin/);
  });
});

test('JUnit fails a warning only if the run does', async () => {
  const junit = async (...args) => (await cli('drill', late, '--format', 'junit', ...args)).stdout;

  expect(await junit()).not.toContain('<failure');
  expect(await junit('--fail-on', 'warning')).toContain('<failure message="warning: ');
});

test('fifty faulty queues make a summary of at most 300 lines', async () => {
  const queues = Array.from({ length: 50 }, (_, index) => [`Queue${index}`, queue({ VisibilityTimeout: 100 + index })]);
  const { stdout } = await cli('drill', write('many.json', { Resources: Object.fromEntries(queues) }));

  expect(stdout.split('\n').length).toBeLessThanOrEqual(300);
  expect(stdout).toContain('no-dlq (50)');
});
