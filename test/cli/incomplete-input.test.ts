import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli';
import { alarm, queue, stackWith } from '../support/sound-stack';
import { folderOf } from '../template/support';

const SOUND = JSON.stringify(stackWith());
const NO_QUEUE = JSON.stringify({ Resources: { Files: { Type: 'AWS::S3::Bucket' } } });
const looped = (type) => `Resources:\n{% for name in names %}\n  {{ name }}Part:\n    Type: ${type}\n{% endfor %}\n`;
const withProperty = (line) => `Resources:\n  Extra:\n    Type: AWS::SQS::Queue\n    Properties:\n      ${line}\n`;

describe('a file that is yet to be rendered', () => {
  test.each([
    ['a Jinja loop', looped('AWS::SQS::Queue')],
    ['a bare expression', withProperty('DelaySeconds: {{ delay }}')],
    ['a Go condition', withProperty('{{- if .Delayed }}\n      DelaySeconds: 5\n      {{- end }}')],
    ['an ERB condition', withProperty('<% if delayed %>\n      DelaySeconds: 5\n      <% end %>')],
  ])('is not checked, and fails no run, if it has a queue and %s', async (_name, text) => {
    const folder = folderOf({ 'app.json': SOUND, 'source.yaml': text });

    expect(await cli('check', folder)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/not checked \(1\)\n.*source.yaml: this has tags for Jinja/),
    });
    expect((await cli('check', folder, '--fail-on-not-checked')).exitCode).toBe(1);
  });

  test('may be JSON, with commas that a loop sets', async () => {
    const item = '"{{ name }}": { "Type": "AWS::SQS::Queue" }{% if not loop.last %},{% endif %}';
    const source = `{ "Resources": { {% for name in names %}${item}{% endfor %} } }`;

    expect((await cli('check', folderOf({ 'app.json': SOUND, 'source.json': source }))).exitCode).toBe(0);
  });

  test('is passed over if it has nothing to do with queues', async () => {
    const folder = folderOf({ 'app.json': SOUND, 'source.yaml': looped('AWS::S3::Bucket') });

    expect((await cli('check', folder, '--fail-on-not-checked')).exitCode).toBe(0);
  });

  test('is not confused with a broken template that has such tags in a string', async () => {
    const folder = folderOf({ 'app.json': SOUND, 'cut.yaml': withProperty('Tags: [{ Value: "{{ name }}"') });

    expect((await cli('check', folder)).exitCode).toBe(2);
  });

  test('does not keep diff from comparing its neighbours', async () => {
    const old = folderOf({ 'app.json': SOUND });
    const next = folderOf({ 'app.json': NO_QUEUE, 'source.yaml': looped('AWS::SQS::Queue') });

    expect((await cli('diff', old, next, '--no-drills')).exitCode).toBe(1);
  });
});

test.each(['text', 'markdown'])(
  'diff as %s does not say that nothing changed in what it could not read',
  async (format) => {
    const old = folderOf({ 'app.json': SOUND, 'other.json': NO_QUEUE });
    const next = folderOf({ 'app.json': SOUND, 'other.json': NO_QUEUE.slice(0, -2) });
    const { exitCode, stdout } = await cli('diff', old, next, '--format', format);

    expect(exitCode).toBe(2);
    expect(stdout).toMatch(/incomplete: 1 file could not be read/i);
    expect(stdout).not.toMatch(/no change found/i);
  },
);

test.each(['cost', 'diff'])('%s on input without a queue is no pass, unless that is allowed', async (command) => {
  const folder = folderOf({ 'app.json': NO_QUEUE });
  const rest = command === 'diff' ? [folder] : ['--messages', '1M'];

  expect(await cli(command, folder, ...rest)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no queue or topic was found'),
  });
  expect((await cli(command, folder, ...rest, '--allow-empty')).exitCode).toBe(0);
});

test('a drill that lacks only the subscribers of a topic has judged something', async () => {
  const AlarmActions = ['arn:aws:sns:us-east-1:111122223333:on-call'];
  const Arrivals = alarm('DeadLetters', 'NumberOfMessagesSent', 0, { AlarmActions });
  const folder = folderOf({ 'app.json': JSON.stringify({ Resources: { DeadLetters: queue(), Arrivals } }) });

  expect((await cli('drill', folder)).exitCode).toBe(0);
  expect((await cli('drill', folder, '--fail-on-not-checked')).exitCode).toBe(1);
});

describe('build output', () => {
  const artifacts = { App: { type: 'aws:cloudformation:stack', properties: { templateFile: 'App.template.json' } } };
  const CDK = {
    'cdk.json': '{ "app": "node lib/app.js" }',
    'lib/app.js': '',
    'test/app.test.js': '',
    'cdk.out/cdk.out': '{}',
    'cdk.out/manifest.json': JSON.stringify({ artifacts }),
    'cdk.out/App.template.json': SOUND,
  };
  const SERVERLESS = {
    'serverless.yml': 'service: shop\nprovider:\n  name: aws\n',
    '.serverless/cloudformation-template-update-stack.json': SOUND,
  };
  const SAM = { 'template.json': SOUND, '.aws-sam/build/template.yaml': SOUND };

  async function warningsAfterEditing(edited, files, path) {
    const folder = folderOf(files);
    for (const name of Object.keys(files)) utimesSync(join(folder, name), 1000, name === edited ? 5000 : 1000);
    return (await cli('check', join(folder, path))).stderr;
  }

  test.each([
    ['lib/app.js', CDK, 'cdk.out', 'npx cdk synth'],
    ['serverless.yml', SERVERLESS, '.', 'npx serverless package'],
    ['template.json', SAM, '.aws-sam/build', 'sam build'],
  ])('that is older than %s gets a note', async (source, files, path, command) => {
    expect(await warningsAfterEditing(source, files, path)).toMatch(new RegExp(`older than .*${source}.*${command}`));
  });

  test('that is only older than a test gets none', async () => {
    expect(await warningsAfterEditing('test/app.test.js', CDK, '.')).toBe('');
  });
});
