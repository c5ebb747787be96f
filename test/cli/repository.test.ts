import { join } from 'node:path';
import '@microsoft/jest-sarif';
import { cli } from '../support/cli';
import { serve } from '../support/serve';
import { ref, stackWith } from '../support/sound-stack';
import { folderOf } from '../template/support';

const SOUND = JSON.stringify(stackWith());
const BROKEN = SOUND.slice(0, -2);
const BUCKET = { Files: { Type: 'AWS::S3::Bucket' } };
const CDK_JSON = '{ "app": "node app.js" }';
const json = JSON.stringify;

describe('a folder with broken templates', () => {
  const untyped = json({ Resources: { ...BUCKET, Other: {} } });
  const folder = folderOf({ 'app.json': SOUND, 'cut.json': BROKEN, 'untyped.json': untyped });

  test.each([
    [['check'], /2 queues: no findings.* 2 files could not be read/],
    [['check', '--format', 'junit'], /failures="2"/],
    [['drill', '--drill', 'delivery'], /Jobs/],
    [['cost', '--messages', '1M'], /Jobs/],
    [['diff', '--no-drills', folder], /./],
  ])('%j gives its results, lists each of them and exits with 2', async (command, results) => {
    expect(await cli(...command, folder)).toEqual({
      exitCode: 2,
      stdout: expect.stringMatching(results),
      stderr: expect.stringMatching(/2 files could not be read:\n.*cut.json:1: .*\n.*untyped.json:1: .*\n$/),
    });
  });

  test('SARIF says that the run did not succeed', async () => {
    const log = JSON.parse((await cli('check', folder, '--format', 'sarif')).stdout);
    expect(log).toBeValidSarifLog();
    expect(log.runs[0].invocations[0].executionSuccessful).toBe(false);
  });

  test('serve warns, and serves the rest', async () => {
    const server = await serve(folder);
    await server.stop();
    expect(server.banner).toMatch(/warning: .*cut.json[^]*Jobs/);
  });

  test('passes once they are excluded, and says what it passed over', async () => {
    const { exitCode, stdout } = await cli('check', folder, '--exclude', 'cut.json', '--exclude', 'un*');
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /^Read 1 template: .*app.json\nPassed over:\n {2}excluded \(2\): .*cut.json, .*untyped.json\n/,
    );
  });
});

test.each([
  ['broken', { 'b.json': SOUND }, { 'b.json': BROKEN }],
  [
    'not built',
    { 'b/serverless.yml': 'service: b\nprovider: {}' },
    {
      'b/serverless.yml': 'service: b\nprovider: {}',
      'b/.serverless/cloudformation-template-update-stack.json': SOUND,
    },
  ],
])('diff does not take a stack that is %s on one side for added or deleted', async (_, oldFiles, newFiles) => {
  const [before, after] = [oldFiles, newFiles].map((files) => folderOf({ 'a.json': SOUND, ...files }));
  expect(await cli('diff', before, after, '--no-drills')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/^Not compared\n.*\n\nIncomplete: 1 file could not be read\. No queue is deleted/),
  });
});

const OPEN = json({ Parameters: { Limit: { Type: 'Number' } }, ...stackWith({ 'Runner.Timeout': ref('Limit') }) });

test.each([
  [2, 'no queue', { 'a.json': json({ Resources: BUCKET }) }, []],
  [0, 'no queue', { 'a.json': json({ Resources: BUCKET }) }, ['--allow-empty']],
  [2, 'only a macro', { 'a.json': json({ Transform: 'AddQueues', Resources: BUCKET }) }, ['--allow-empty']],
  [2, 'only an unbuilt app', { 'a.json': json({ Resources: BUCKET }), 'cdk.json': CDK_JSON }, ['--allow-empty']],
  [0, 'an open parameter', { 'a.json': OPEN }, []],
  [1, 'an open parameter', { 'a.json': OPEN }, ['--fail-on-not-checked']],
  [0, 'an unbuilt app', { 'a.json': SOUND, 'cdk.json': CDK_JSON }, []],
  [1, 'an unbuilt app', { 'a.json': SOUND, 'cdk.json': CDK_JSON }, ['--fail-on-not-checked']],
  [0, 'nothing open', { 'a.json': SOUND }, ['--fail-on-not-checked']],
])('check exits with %i on %s, and JUnit agrees (%#)', async (exitCode, _, files, flags) => {
  const result = await cli('check', folderOf(files), '--format', 'junit', ...flags);
  expect([result.exitCode, result.stdout.includes('<failure')]).toEqual([exitCode, exitCode !== 0]);
});

test('drill names an unbuilt app, and fails for it on request', async () => {
  const args = [
    'drill',
    '--drill',
    'delivery',
    '--fail-on-not-checked',
    folderOf({ 'a.json': SOUND, 'cdk.json': CDK_JSON }),
  ];
  expect(await cli(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('npx cdk synth') });
  expect((await cli(...args, '--exclude', 'cdk.json')).exitCode).toBe(0);
});

test('a parameter is offered for an ARN that is wholly open, and a template for one that is written', async () => {
  const remediesWith = async (EventSourceArn) => {
    const template = {
      Parameters: { Source: { Type: 'String' } },
      ...stackWith({ 'Trigger.EventSourceArn': EventSourceArn }),
    };
    const { stdout } = await cli('check', folderOf({ 'a.json': json(template) }), '--format', 'json');
    return JSON.parse(stdout)
      .notChecked.filter(({ resource }) => resource === 'Trigger')
      .map(({ remedy }) => remedy);
  };
  expect(await remediesWith('arn:aws:sqs:eu-west-1:111122223333:jobs')).toEqual(['Give that template too.']);
  expect(await remediesWith({ 'Fn::Sub': '${Source}' })).toEqual([expect.stringContaining('--parameter')]);
});

describe('the summary of 50 queues', () => {
  const faults = [
    { 'Jobs.VisibilityTimeout': 7 },
    { JobsAge: undefined, ParkedDepth: undefined },
    { 'Jobs.SqsManagedSseEnabled': false, 'Runner.Timeout': ref('Limit') },
  ];
  const parameters = { Parameters: { Limit: { Type: 'Number' } } };
  const templateOf = (index) => [`s${index}.json`, json({ ...parameters, ...stackWith(faults[index % 3]) })];
  const folder = folderOf(Object.fromEntries(Array.from({ length: 25 }, (_, index) => templateOf(index))));
  const inFull = async (...flags) => (await cli('check', folder, ...flags)).stdout.match(/^(error|warning) \S+ \w+$/gm);

  test('names each rule once, the most harmful first, and groups what was not checked', async () => {
    const { stdout } = await cli('check', folder);
    expect(stdout.split('\n').length).toBeLessThan(300);
    expect(stdout).toMatch(
      /^Broken today\n\nerror visibility-below-timeout \(9\).*\n {2}Jobs .*s0.json:1\n.*\n +Fix: /,
    );
    expect(stdout.match(/^\w+ no-age-alarm .*/gm)).toEqual([expect.stringContaining('(8)')]);
    expect(stdout.match(/To settle: .*/g)).toEqual(['To settle: Set it with --parameter Limit=VALUE.']);
    expect(stdout).toMatch(/--rule RULE or --queue NAME.*--all/);
  });

  test('opens up for a rule, a queue with its dead-letter queue, or everything', async () => {
    expect(await inFull('--all')).toHaveLength(9 + 8 * 2 + 8);
    expect(await inFull('--rule', 'no-age-alarm')).toEqual(Array(8).fill('error no-age-alarm Jobs'));
    expect(await inFull('--queue', 's1/Jobs')).toEqual(['error no-age-alarm Jobs', 'error no-dlq-alarm Parked']);
  });

  test.each([
    [['--rule', 'encryption-off'], 0],
    [['--rule', 'no-such-rule'], 2],
    [['--queue', 's2/Jobs'], 0],
    [['--queue', 'Absent'], 2],
  ])('%j exits with %i', async (flags, exitCode) => {
    expect((await cli('check', folder, ...flags)).exitCode).toBe(exitCode);
  });
});

describe('a name with a line break stays on its line', () => {
  const forged = (name) => `${name}\nFORGED`;
  const rename = (template) =>
    json(template).replace(/"(Jobs|Parked|Runner|Trigger|JobsAge|ParkedDepth)(?=[".])/g, '$&\\nFORGED');
  const folderWith = (changes, others = {}) =>
    folderOf({
      [`${forged('app')}.json`]: rename(stackWith(changes)),
      [`${forged('dir')}/cdk.json`]: CDK_JSON,
      ...others,
    });
  const before = folderWith({});
  const after = folderWith({ 'Jobs.RedrivePolicy': undefined }, { [`${forged('cut')}.json`]: BROKEN });
  const inFormats = (command, formats) => formats.split(' ').map((format) => [[...command, after, '--format', format]]);

  test.each([
    ...inFormats(['check'], 'text json sarif junit'),
    ...inFormats(['drill', '--verbose', '--drill', 'poison,delivery'], 'text json junit markdown html'),
    ...inFormats(['diff', '--no-drills', before], 'text json markdown'),
    ...inFormats(['cost', '--messages', '1M'], 'text json markdown'),
  ])('%#', async (args) => {
    const { stdout, stderr } = await cli(...args);
    expect(stdout).toContain('FORGED');
    expect(`${stdout}${stderr}`).not.toMatch(/^\s*FORGED/m);
  });
});
