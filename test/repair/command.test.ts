import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { EMAIL, onlyGains, project } from './project';
import { cli, cliIn } from '../support/cli';
import { stackWith } from '../support/sound-stack';

const BARE = '# Orders\nResources:\n  Jobs:\n    Type: AWS::SQS::Queue\n';
const bare = (name = 'template.yaml') => project({ [name]: BARE });

describe('--dry-run', () => {
  test.each([
    ['a plain file', 'template.yaml', BARE],
    ['CRLF, a byte order mark and no final newline', 'template.yaml', `\uFEFF${BARE.trim().replaceAll('\n', '\r\n')}`],
    ['JSON on one line', 'template.json', '{"Resources":{"Jobs":{"Type":"AWS::SQS::Queue"}}}'],
    ['a name with a space and an accent', 'mes files é.yaml', BARE],
  ])('in a subfolder, git applies the patch for %s, and gets what --fix writes', async (_name, name, text) => {
    const mine = project({ [`infra/${name}`]: text, [`direct/${name}`]: text });
    const cwd = mine.path('infra');
    const { stdout, exitCode } = await cliIn(cwd, 'check', name, '--fix', '--dry-run', ...EMAIL);
    expect([mine.text(), exitCode]).toEqual([text, 1]);

    execFileSync('git', ['init', '-q'], { cwd: mine.folder });
    execFileSync('git', ['-c', 'core.autocrlf=false', 'apply'], { cwd, input: stdout, stdio: 'pipe' });
    expect((await cli('check', mine.path(`direct/${name}`), '--fix', ...EMAIL)).exitCode).toBe(0);
    expect(mine.text()).toBe(mine.text(`direct/${name}`));
    expect(onlyGains(text, mine.text())).toBe(true);
  });

  test('a template outside the working folder is named from the folder that holds both', async () => {
    const mine = project({ 'infra/template.yaml': BARE, 'app/notes.txt': '' });
    const { stdout, stderr } = await cliIn(mine.path('app'), 'check', '../infra', '--fix', '--dry-run', ...EMAIL);
    expect(stdout).toMatch(/^--- a\/infra\/template.yaml\n/);
    expect(stderr).toContain('apply the patch in ..');
  });

  test('in JSON, the patch is a field and the findings are those on disk', async () => {
    const { patch, written, findings } = await bare().fix('--dry-run', ...EMAIL);
    expect(patch).toContain('+  JobsDeadLetterQueue:');
    expect(written).toBe(false);
    expect(findings.map(({ rule }) => rule)).toContain('no-dlq');
  });

  test("a subscription's URL is kept out of the lines around a change", async () => {
    const hook = '  Hook:\n    Type: AWS::SNS::Subscription\n    Properties:\n      TopicArn: !Ref News\n';
    const url = '      Protocol: https\n      Endpoint: https://hooks.example.com/SECRET\n';
    const mine = project({
      'template.yaml': BARE.replace('  Jobs', `  News: { Type: AWS::SNS::Topic }\n${hook}${url}  Jobs`),
    });
    const { stdout, stderr } = await cli('check', mine.path(), '--fix', '--dry-run', ...EMAIL);
    expect(stdout).toContain('JobsDeadLetterQueue');
    expect(stdout + stderr).not.toContain('SECRET');
  });
});

describe('files', () => {
  test('a link stays a link, and its target keeps its mode', async () => {
    const mine = bare('real/stack.yaml');
    chmodSync(mine.path(), 0o640);
    symlinkSync(mine.path(), mine.path('link.yaml'));
    await cli('check', mine.path('link.yaml'), '--fix', ...EMAIL);
    expect(lstatSync(mine.path('link.yaml')).isSymbolicLink()).toBe(true);
    expect(statSync(mine.path()).mode.toString(8)).toBe('100640');
    expect(mine.resources().JobsDeadLetterQueue).toBeDefined();
  });

  test('a template that is nested twice is repaired once, along with the other files', async () => {
    const child = { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'child.yaml' } };
    const parent = { Resources: { First: child, Second: child } };
    const mine = project({ 'parent.json': parent, 'child.yaml': BARE, 'other.yaml': BARE });
    expect((await cli('check', mine.folder, '--fix', ...EMAIL)).exitCode).toBe(0);
    expect(mine.text('child.yaml')).toBe(mine.text('other.yaml'));
    expect(JSON.parse(mine.text())).toEqual(parent);
  });

  test.each([
    ['.aws-sam/build/template.yaml', BARE, 'SAM writes'],
    ['.serverless/cloudformation-template-update-stack.json', BARE, 'serverless.yml'],
    ['cdk.out/Shop.template.json', BARE, 'SafeQueue'],
    ['copied.yaml', `${BARE}    Metadata: { "aws:cdk:path": Shop/Jobs/Resource }\n`, 'SafeQueue'],
    ['packaged.yaml', `${BARE}    Metadata: { SamResourceId: Jobs }\n`, 'SAM writes'],
    ['fetched.json', JSON.stringify({ TemplateBody: BARE }), 'deployed template'],
    ['latin1.yaml', Buffer.from(`# caf\xe9\n${BARE}`, 'latin1'), 'Save it as UTF-8'],
    ['utf16.yaml', Buffer.from(`\uFEFF${BARE}`, 'utf16le'), 'Save it as UTF-8'],
  ])('%s is not edited', async (name, content, advice) => {
    const mine = project({ [name]: content });
    const { stdout, stderr, exitCode } = await cli('check', mine.path(), '--fix', ...EMAIL);
    expect(readFileSync(mine.path())).toEqual(Buffer.from(content));
    expect(stdout + stderr).toContain(advice);
    expect(exitCode).not.toBe(0);
  });

  test('nothing is written while a template cannot be read', async () => {
    const mine = project({ 'template.yaml': BARE, 'alarms/template.yaml': 'Resources: [' });
    expect((await cli('check', mine.folder, '--fix', ...EMAIL)).exitCode).toBe(2);
    expect(mine.text()).toBe(BARE);
  });
});

describe('only what fails the command is repaired', () => {
  const rulesOf = ({ fixed }) => fixed.map(({ rule }) => rule).sort();

  test.each([
    [[], ['no-age-alarm', 'no-dlq']],
    [['--rule', 'no-dlq'], ['no-dlq']],
    [
      ['--fail-on', 'warning'],
      ['no-age-alarm', 'no-dlq', 'queue-not-retained'],
    ],
    [['--fail-on', 'never'], []],
  ])('with %j', async (flags, rules) => {
    expect(rulesOf(await bare().fix(...EMAIL, ...flags))).toEqual(rules);
  });

  test('not what a baseline holds', async () => {
    const mine = bare();
    await cli('check', mine.path(), '--write-baseline', mine.path('baseline.json'));
    await mine.fix(...EMAIL, '--baseline', mine.path('baseline.json'));
    expect(mine.text()).toBe(BARE);
  });

  test('not what is waived', async () => {
    const waiver = '    Metadata:\n      cdk-safe-queues:\n        waivers: [{ rule: no-dlq, reason: Ticks. }]\n';
    expect(rulesOf(await project({ 'template.yaml': BARE + waiver }).fix(...EMAIL))).toEqual(['no-age-alarm']);
  });

  test('under the settings, whose objectives the repairs meet', async () => {
    const settings = 'rules:\n  no-age-alarm: "off"\n  no-dlq-alarm: "off"\n  pages-late: "off"\nrideOut: 2h\n';
    const mine = project({ 'template.yaml': BARE, 'settings.yaml': settings });
    const { files } = await mine.fix('--config', mine.path('settings.yaml'));
    expect(files[0].added).toEqual(['JobsDeadLetterQueue']);
    expect(mine.resources().Jobs.Properties.RedrivePolicy.maxReceiveCount).toBe(241);
  });
});

test.each([
  [['--dry-run'], 'Add --fix'],
  [EMAIL, 'Add --fix'],
  [['--fix', '--alerts-to', 'on-call'], 'one e-mail address'],
  [['--fix', '--alerts-to', 'a@example.com,b@example.com'], 'one e-mail address'],
  [['--fix', '--alerts-to', 'arn:aws:sns:eu-west-1:111122223333:a.fifo'], 'FIFO topic'],
  [['--fix', '--dry-run', '--format', 'sarif'], '--format text or json'],
  [['--fix', '--write-baseline', 'baseline.json'], 'cannot be used with'],
  [['--fix', '--deployed', 'Shop'], 'cannot be used with'],
])('%j is refused', async (flags, message) => {
  const mine = bare();
  const { exitCode, stderr } = await cli('check', mine.path(), ...flags);
  expect([exitCode, mine.text()]).toEqual([2, BARE]);
  expect(stderr).toContain(message);
});

test('the report says that a new address must be confirmed, and that a template has outgrown a request', async () => {
  // CloudFormation takes a template body of at most 51,200 bytes.
  const mine = project({ 'template.yaml': `${BARE}# `.padEnd(51_199, 'x') + '\n' });
  const { stdout } = await cli('check', mine.path(), '--fix', ...EMAIL);
  const report = stdout.replace(/\s+/g, ' ');
  expect(report).toContain('AWS mails on-call@example.com a link');
  expect(report).toContain('grows past 51,200 bytes');
  expect((await cli('check', bare().path(), '--fix', ...EMAIL)).stdout).not.toContain('51,200');
});

test('the report gives the old value of a property only if it had one', async () => {
  const { Resources } = stackWith({ 'Jobs.VisibilityTimeout': 10, 'Parked.MessageRetentionPeriod': undefined });
  const { stdout } = await cli(
    'check',
    project({ 'template.json': { Resources } }).path(),
    '--fix',
    '--fail-on',
    'warning',
  );
  expect(stdout).toMatch(/Jobs\.VisibilityTimeout to 120 \(was 10\)$/m);
  expect(stdout).toMatch(/Parked\.MessageRetentionPeriod to 1209600$/m);
});
