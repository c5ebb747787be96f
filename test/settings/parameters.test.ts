import { inProject, json } from './project';
import { readParameterFile } from '../../src/settings/parameters/parameter-file';
import { cli } from '../support/cli';
import { ref, stackWith } from '../support/sound-stack';

function read(name: string, content: unknown, environment?: string) {
  inProject({ [name]: content, 'more.yaml': 'Zones: [a, b]\nNote: on call' });
  const { values, region } = readParameterFile(name, environment);
  return { region, values: Object.fromEntries(Object.entries<any>(values).map(([key, { text }]) => [key, text])) };
}

const VALUES = { Env: 'prod', Zones: 'a,b', Note: 'on call' };
const LISTED = Object.entries(VALUES).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
const sam = (overrides: string) => `version = 0.1\n[default.deploy.parameters]\nparameter_overrides = ${overrides}\n`;

test.each([
  ['cli.json', LISTED],
  ['input.json', { StackName: 'shop', Parameters: LISTED }],
  ['pipeline.json', { Parameters: VALUES, Tags: { Team: 'shop' } }],
  ['map.json', VALUES],
  ['deploy.json', ['Env=prod', 'Zones=a,b', 'Note=on call']],
  ['windows.json', `\uFEFF${JSON.stringify(LISTED, undefined, '\t').replaceAll('\n', '\r\n')}`],
  ['sync.yaml', 'template-file-path: app.yaml\nparameters:\n  Env: prod\n  Zones: [a, b]\n  Note: on call\n'],
  ['prod.env', '# production\r\nEnv=prod\r\n\r\nZones = a,b\r\nNote=on call\r\n'],
  ['long.txt', 'ParameterKey=Env,ParameterValue=prod ParameterKey=Zones,ParameterValue=a\\,b\nNote="on call"'],
  ['samconfig.toml', sam('"Env=\\"prod\\" Zones=\\"a,b\\" Note=\\"on call\\""')],
  ['samconfig.toml', sam('"""\n  Env=prod\n  Zones=a,b\n  Note=\'on call\'\n"""')],
  ['samconfig.toml', sam('["Env=prod Zones=a,b", \'ParameterKey=Note,ParameterValue="on call"\']')],
  ['samconfig.toml', sam('["Env=prod", "file://more.yaml"]')],
  [
    'samconfig.yaml',
    'default:\n  deploy:\n    parameters:\n      parameter_overrides: Env=prod Zones=a,b Note=on call',
  ],
])('%s gives its values (%#)', (name, content) => {
  expect(read(name, content).values).toEqual(VALUES);
});

test('an empty value does not take the next pair, and a value may hold an equals sign', () => {
  expect(read('samconfig.toml', sam('"A= B=x=y C=\\"\\""')).values).toEqual({ A: '', B: 'x=y', C: '' });
});

test("an environment's deploy options win over its global ones, and other commands do not count", () => {
  const config = `${sam('"Env=dev"')}
[prod.global.parameters]
region = "eu-west-2"
parameter_overrides = "Env=global Other=1"
[prod.deploy.parameters]
parameter_overrides = "Env=prod"
[prod.sync.parameters]
region = "us-east-2"`;
  expect(read('samconfig.toml', config, 'prod')).toEqual({ region: 'eu-west-2', values: { Env: 'prod' } });
  expect(() => read('samconfig.toml', config, 'prd')).toThrow(/no environment prd.*Did you mean prod\?/);
});

test.each([
  ['a.json', '[\n{ "ParameterKey": "A", "ParameterValue": "1" },\n{ "Key": "hunter2" }\n]', 'a.json:3: this is not a'],
  ['a.json', '[\n{ "ParameterKey": "A" }\n]', 'a.json:2: A has no usable value.'],
  ['a.json', '{ "A": "hunter2"\n"B": "2" }', 'a.json:2: this is not valid JSON'],
  ['a.json', { Parameters: {}, Resources: {} }, 'a.json: this is a template.'],
  ['a.json', '\n', 'a.json: the file is empty.'],
  ['a.env', 'A=1\nhunter2', 'a.env:2: this line is not a parameter.'],
  ['samconfig.toml', sam('"A=hunter2'), 'samconfig.toml:3: this is not valid TOML'],
  ['samconfig.toml', sam('"hunter2"'), 'samconfig.toml:3: parameter_overrides holds'],
])('a broken %s is refused at its line, and no value is shown (%#)', (name, content, message) => {
  expect(() => read(name, content)).toThrow(message);
  expect(() => read(name, content)).not.toThrow('hunter2');
});

describe('in a run', () => {
  const template = (Hidden: object = { Type: 'Number' }) => ({
    ...stackWith({ 'Jobs.VisibilityTimeout': ref('Hidden') }),
    Parameters: { Hidden },
  });
  const hidden = (ParameterValue: string) => [{ ParameterKey: 'Hidden', ParameterValue }];
  const stacksTooShort = async (...args: string[]) => {
    const { findings } = await json('check', ...args);
    return findings.filter(({ rule }) => rule === 'visibility-below-timeout').map(({ stack }) => stack);
  };

  test.each(['ParameterKey=Hidden,ParameterValue=5', 'file://short.json'])('--parameter takes %s', async (value) => {
    inProject({ 'app.json': template(), 'short.json': hidden('5') });
    expect(await stacksTooShort('app.json', '--parameter', value)).toEqual(['app']);
  });

  test('a flag wins over the parameters section, which wins over the files, of which the last wins', async () => {
    inProject({
      'app.json': template(),
      'ci/short.json': hidden('5'),
      'ci/long.json': hidden('120'),
      'ci/files.yaml': 'parameterFiles: [long.json, short.json]',
      'ci/both.yaml': 'parameters: { Hidden: 120 }\nparameterFiles: short.json',
    });
    expect(await stacksTooShort('app.json', '--config', 'ci/files.yaml')).toEqual(['app']);
    expect(await stacksTooShort('app.json', '--config', 'ci/both.yaml')).toEqual([]);
    expect(await stacksTooShort('app.json', '--config', 'ci/both.yaml', '--parameter', 'Hidden=5')).toEqual(['app']);
  });

  test('a file may be for several templates', async () => {
    inProject({
      'stacks/mail.json': template(),
      'stacks/orders.json': template(),
      'stacks/sales.json': template(),
      'short.json': hidden('5'),
      'cdk-safe-queues.yaml': {
        parameterFiles: [{ file: 'short.json', templates: ['stacks/mail.json', 'stacks/sales.json'] }],
      },
    });
    expect(await stacksTooShort('stacks')).toEqual(['mail', 'sales']);
    expect((await cli('check', 'stacks')).stderr).not.toContain('no template is at');
  });

  test('a file may be for some templates alone, and then holds for their old versions too', async () => {
    inProject({
      'new/mail/mail.json': template(),
      'new/mailer/mailer.json': template(),
      'old/mail/mail.json': template(),
      'old/mailer/mailer.json': template(),
      'short.json': hidden('5'),
      'cdk-safe-queues.yaml': { parameterFiles: [{ file: 'short.json', templates: 'new/mail' }] },
    });
    expect(await stacksTooShort('new')).toEqual(['mail']);
    expect((await json('diff', 'old', 'new')).changes).toEqual([]);
  });

  test.each([
    ['UsePreviousValue', { Type: 'Number', Default: 120 }, [{ ParameterKey: 'Hidden', UsePreviousValue: true }]],
    ['read from SSM', { Type: 'AWS::SSM::Parameter::Value<String>' }, hidden('/queues/hidden')],
  ])('a value that the file does not hold stays unknown: %s', async (words, declaration, file) => {
    inProject({ 'app.json': template(declaration), 'values.json': file });
    const { findings, notChecked } = await json('check', 'app.json', '--parameter', 'file://values.json');
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(notChecked[0].reason).toContain(words);
  });

  test('a parameter that no template has is a warning in the settings, and an error in a flag', async () => {
    inProject({ 'app.json': template(), 'cdk-safe-queues.yaml': 'parameters:\n  Hiden: 5' });
    const { stderr, exitCode } = await cli('check', 'app.json');
    expect(stderr).toMatch(/^warning: cdk-safe-queues.yaml:2: no template has the parameter Hiden.*mean Hidden\?/);
    expect(exitCode).toBe(0);
    expect((await cli('check', 'app.json', '--parameter', 'Hiden=5')).exitCode).toBe(2);
  });
});
