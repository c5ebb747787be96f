import { Validator } from '@cfworker/json-schema';
import { load } from 'js-yaml';
import { inProject } from './project';
import { RULES } from '../../src/rules';
import { loadSettings, objectivesUnder } from '../../src/settings';
import { SETTINGS_SCHEMA } from '../../src/settings/schema';

const read = (text) => {
  inProject({ 'cdk-safe-queues.yaml': text });
  return loadSettings()!;
};

const PLAIN = `failOnNotChecked: true
processingTime: 90
parameters:
  Version: 1.10
  Account: 007
  Enabled: True
  Zones: [a, b]
rules:
  no-dlq: off
`;

test('a parameter keeps its spelling', () => {
  expect(read(PLAIN).parameterSets[0].values).toEqual({
    Version: '1.10',
    Account: '007',
    Enabled: 'True',
    Zones: 'a,b',
  });
});

test('a secret that is a map keeps its numbers, and the spelling of what only looks like one', () => {
  const { secrets } = read('secrets:\n  db: { port: 5432, zip: "10115", pin: 007, version: 1.10 }\n  plain: 42');
  expect(secrets.get('db')!.reveal()).toBe('{"port":5432,"zip":"10115","pin":"007","version":"1.10"}');
  expect(secrets.get('plain')!.reveal()).toBe('42');
});

test.each([
  ['a byte order mark', `\uFEFF${PLAIN}`],
  ['CRLF', PLAIN.replaceAll('\n', '\r\n')],
  ['quotes around every value', PLAIN.replace(/: (\w.*)/g, ': "$1"')],
  ['yes for true', PLAIN.replace('true', 'yes')],
  ['false for off', PLAIN.replace('off', 'false')],
  ['a time with its unit', PLAIN.replace('90', '1m 30s')],
  ['empty sections', `${PLAIN}queues:\noutside:\n  # complete: true\npaths:\n`],
])('a file with %s says the same', (_, text) => {
  expect(read(text)).toEqual(read(PLAIN));
});

test.each(['', '# nothing yet\n', '---\n', '{}'])('a file of %j sets nothing', (text) => {
  expect(read(text)).toMatchObject({ paths: [], severities: {}, failOn: undefined, queueNames: [] });
});

test('the file may end in .yml, but not both ways at once', () => {
  inProject({ 'cdk-safe-queues.yml': 'failOn: info' });
  expect(loadSettings()?.failOn).toBe('info');
  inProject({ 'cdk-safe-queues.yml': '', 'cdk-safe-queues.yaml': '' });
  expect(() => loadSettings()).toThrow('Keep one of them.');
});

test('a file that is named must exist', () => {
  inProject({});
  expect(loadSettings()).toBeUndefined();
  expect(() => loadSettings('prod.yaml')).toThrow('prod.yaml does not exist');
});

test.each([
  ['region: eu-west-1\nfail-on: error', ':2: there is no setting fail-on. Did you mean failOn?'],
  ['constructor: 1', ':1: there is no setting constructor. Choose from: paths, exclude'],
  ['complete: true', ':1: there is no setting complete. Put it under outside.'],
  ['rules:\n  no-dlq: off\n  no-age-alram: off', ':3: there is no rule no-age-alram. Did you mean no-age-alarm?'],
  ['rules:\n  no-dlq: warn', ':2: rules.no-dlq cannot be "warn". Did you mean warning?'],
  ['rules: [no-dlq]', ':1: rules cannot be a list. A map'],
  ['failOn:', ':1: failOn cannot be empty. Choose from: error, warning, info, never.'],
  ['failOnNotChecked: maybe', ':1: failOnNotChecked cannot be "maybe".'],
  ['pageWithin: 30', /:1: pageWithin cannot be "30"\..*with its unit.*For example: "30m"/],
  ['pageWithin: 10s', ':1: pageWithin cannot be 10s.'],
  ['processingTime: 0', ':1: processingTime cannot be 0.'],
  ['processingTime: 0,5', ':1: processingTime cannot be "0,5".'],
  ['queues:\n  Shop/Jobs é:\n    rideout: 1h', ':3: queues.Shop/Jobs é has no setting rideout. Did you mean rideOut?'],
  ['region: Ireland', ':1: region cannot be "Ireland".'],
  ['parameters:\n  A: 1\n  B:', /:3: parameters.B cannot be empty.*Write ''/],
  ['paths:\n  - a\n  - b: c', ':3: paths cannot be a map.'],
  ['parameterFiles:\n  - environment: prod', ':2: an entry of parameterFiles has no file.'],
  ['parameterFiles:\n\n  - gone.json', ':3: there is no file gone.json.'],
  ['region: eu-west-1\nregion: eu-west-2', ':2: this is not valid YAML: duplicated mapping key. Keep one'],
  ['region:\u00a0eu-west-1\nfailOn: error', /:2: .*Line 1 has a no-break space/],
  ['```yaml\nregion: eu-west-1\n```', /:1: .*Remove the Markdown fence on line 1/],
  ['exclude:\n  - **/test', /:2: this is not valid YAML.*in quotes/],
  ['outside:\n  pagingTopics:\n    - !ImportValue alerts', /:3: this is not valid YAML.*without a function/],
  ['failOn: info\n---\nfailOn: error', ': it holds several YAML documents.'],
  ['just words', ':1: the file is not a map of settings.'],
])('%j is refused at its line, with the cause and the fix', (text, message) => {
  expect(() => read(text)).toThrow(typeof message === 'string' ? `cdk-safe-queues.yaml${message}` : message);
});

test("what Windows PowerShell's > writes is refused, with the way to convert it", () => {
  const utf16 = Buffer.from('\uFEFFregion: eu-west-1', 'utf16le');
  expect(() => read(utf16)).toThrow(/cdk-safe-queues.yaml: .*UTF-16.*Set-Content -Encoding utf8/);
});

test('a time that is given for all queues wins over the file, and one for a single queue over that', () => {
  const settings = read('pageWithin: 1h\nrideOut: 5m\nqueues:\n  Jobs: { pageWithin: 10m, rideOut: 20m }');
  expect(objectivesUnder(settings, { pageWithin: 1800, perQueue: { Mail: { rideOut: 60 } } })).toEqual({
    pageWithin: 1800,
    rideOut: 300,
    perQueue: { Jobs: { rideOut: 1200 }, Mail: { rideOut: 60 } },
  });
});

describe('the schema', () => {
  const published = JSON.parse(JSON.stringify(SETTINGS_SCHEMA));

  test('accepts a file as an editor reads it, with numbers and booleans', () => {
    expect(new Validator(published, '7').validate(load(PLAIN)).errors).toEqual([]);
  });

  test('describes every setting and every rule', () => {
    const undescribed = ({ properties = {} }: any): string[] =>
      Object.entries<any>(properties).flatMap(([name, schema]) => (schema.description ? undescribed(schema) : [name]));
    expect(undescribed(published)).toEqual([]);
    expect(Object.keys(published.properties.rules.properties)).toEqual(RULES.map(({ id }) => id));
  });
});
