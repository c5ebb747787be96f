import { join } from 'node:path';
import { folderOf } from './support';
import { readTopology } from '../../src/template';
import { partOf, topologyFrom } from '../support/topology';

const YAML = 'Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      VisibilityTimeout: 90\n';
const JSON_TEXT = `{ "Resources": {
"Jobs": {
"Type": "AWS::SQS::Queue", "Metadata": [{ "a\\":": "}" }],
"Properties": {
"VisibilityTimeout": "90" } } } }`;
const NAMED = `Resources:
  Jobs: { Type: AWS::SQS::Queue, Properties: { QueueName: jobs } }
  Age:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Namespace: AWS/SQS
      MetricName: M
      Statistic: Sum
      Period: 60
      Dimensions: [{ Name: QueueName, Value: jobs }]`;

test.each([
  ['YAML', YAML],
  ['JSON with a number as a string', JSON_TEXT],
  ['YAML with a BOM and CRLF', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
  ['JSON with a BOM and CRLF', `\uFEFF${JSON_TEXT.replaceAll('\n', '\r\n')}`],
])('%s gives the value and its line', (_, text) => {
  const [jobs] = readTopology([join(folderOf({ 'jobs.template': text }), 'jobs.template')]).all('queue');
  expect(jobs.visibilityTimeout).toBe(90);
  expect([jobs.source.line(), jobs.source.line('VisibilityTimeout'), jobs.source.line('DelaySeconds')]).toEqual([
    2, 5, 2,
  ]);
});

test('YAML aliases and merge keys are followed, and a written key wins', () => {
  const topology = topologyFrom(`Resources:
  A: { Type: AWS::SQS::Queue, Properties: &common { DelaySeconds: 4, VisibilityTimeout: 50 } }
  B: { Type: AWS::SQS::Queue, Properties: { VisibilityTimeout: 70, <<: *common } }`);
  expect(partOf(topology, 'queue', 'B')).toMatchObject({ delay: 4, visibilityTimeout: 70 });
});

test.each([
  ['a list closed at its key’s indentation', "QueueName: !Join ['-', [\n        a, b\n      ]]"],
  ['a list that is not indented', 'QueueName: !Join [\n      "-",\n      [a, b]\n      ]'],
  ['a quoted string that is not indented', 'QueueName: "a-\\\n      b"'],
  ['a closing document marker', 'QueueName: a-b\n---\n'],
])('YAML as people write it is read: %s', (_, property) => {
  const topology = topologyFrom(`Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      ${property}`);
  expect(partOf(topology, 'queue', 'Jobs').name).toBe('a-b');
});

const laughs = [
  'a0: &a0 [x, x]',
  ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
].join('\n');

test.each([
  ['a resource that is only a word', '{\n"Resources": {\n"A": nope\n}\n}', /test.yaml:3: the resource A has no Type/],
  ['broken YAML', 'Resources:\n  A: [\n  B: "', /test.yaml:3: this is not valid YAML/],
  ['a Markdown fence', '```yaml\nResources:\n  A: {}\n```', /:1: .*Remove the Markdown fence on line 1/],
  ['a no-break space', 'Transform:\u00a0x\nResources:\n  A: {}', /:2: .*Line 1 has a no-break space/],
  ['a comment above JSON', '// exported\n{\n  "Resources": {}\n}', /Remove the comment on line 1: JSON has none/],
  ['a resource without a type', 'Resources:\n  A:\n  Type: AWS::SQS::Queue', /test.yaml:2: the resource A has no Type/],
  ['another kind of file', 'name: x', /not a CloudFormation template/],
  ['deep JSON', `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, /nested more than 100 deep/],
  ['deep YAML', `a: ${'['.repeat(200)}${']'.repeat(200)}`, /nested more than 100 deep/],
  ['an alias that contains itself', 'a: &a [*a]', /alias contains itself/],
  ['aliases that multiply', laughs, /more than 1,000,000 values/],
])('%s is refused with its cause', (_, text, message) => {
  expect(() => topologyFrom(text)).toThrow(message);
});

test('a fault in JSON is placed on its line', () => {
  const folder = folderOf({ 'a.json': '{\n"Resources": {\n"A": { "Type": "AWS::SQS::Queue" },\n}\n}' });
  expect(() => readTopology([folder])).toThrow(/a.json:4: this is not valid JSON/);
});

test('in a folder, other files are passed over, and no template at all is an error', () => {
  const others = { 'package.json': '{}', 'ci.yaml': '{{ broken', 'node_modules/x/t.yaml': YAML };
  expect(readTopology([folderOf({ ...others, 'deep/t.yml': YAML })]).all('queue')).toHaveLength(1);
  expect(() => readTopology([folderOf(others)])).toThrow(/holds no CloudFormation template/);
});

test('unrelated templates that use the same names stay apart', () => {
  const topology = readTopology([folderOf({ 'a/app.yaml': NAMED, 'b/app.yaml': NAMED })]);
  const queues = topology.all('queue');
  expect(queues.map(({ id }) => id)).toEqual(['a/app/Jobs', 'b/app/Jobs']);
  expect(queues[0].arn).not.toBe(queues[1].arn);
  expect(queues.map((queue) => topology.alarmsOn(queue).map(({ id }) => id))).toEqual([['a/app/Age'], ['b/app/Age']]);
});

test('an import leads to the template that exports it', () => {
  const topology = readTopology([
    folderOf({
      'a.yaml': `Resources:
  Jobs: { Type: AWS::SQS::Queue, Properties: { RedrivePolicy: { deadLetterTargetArn: !ImportValue parked } } }`,
      'b.yaml': `Resources: { Parked: { Type: AWS::SQS::Queue } }
Outputs: { A: { Value: !GetAtt Parked.Arn, Export: { Name: parked } } }`,
    }),
  ]);
  expect(topology.deadLetterQueueOf(partOf(topology, 'queue', 'Jobs'))).toMatchObject({
    label: 'Parked',
    shared: true,
  });
});

test('a nested template is read once, with the parameters that its parent passes', () => {
  const topology = readTopology([
    folderOf({
      'child.yaml': `Parameters: { Wait: { Type: Number } }
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { DelaySeconds: !Ref Wait } } }`,
      'root.yaml': `Resources:
  Child: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: child.yaml, Parameters: { Wait: 7 } } }`,
    }),
  ]);
  expect(topology.all('queue')).toMatchObject([{ id: 'root/Child/Q', delay: 7 }]);
});

test('a template that nests itself is refused', () => {
  const folder = folderOf({
    'a.yaml': 'Resources: { Me: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: a.yaml } } }',
  });
  expect(() => readTopology([folder])).toThrow(/a.yaml:1: Me nests/);
});
