import { unknown } from './support';
import { showPlaceholders } from '../../src/aws/unknown';
import { partOf, topologyFrom } from '../support/topology';

const SECTIONS = `
Parameters:
  Env: { Type: String }
  Size: { Type: Number, Default: 12 }
  Sizes: { Type: CommaDelimitedList, Default: '3, 4' }
  Kept: { Type: 'AWS::SSM::Parameter::Value<String>', Default: /path }
Mappings:
  ByRegion: { us-east-1: { Delay: 1, Same: 9 }, eu-west-1: { Delay: 2, Same: 9 } }
Conditions:
  Big: !Equals [!Ref Size, '12']
  Prod: !Equals [!Ref Env, prod]
  Virginia: !Equals [!Ref 'AWS::Region', us-east-1]
  Never: !And [!Condition Prod, !Not [!Condition Big]]
`;

function queueWith(properties: string, options = {}) {
  return partOf(
    topologyFrom(`${SECTIONS}Resources: { Q: { Type: AWS::SQS::Queue, Properties: { ${properties} } } }`, options),
    'queue',
    'Q',
  );
}

test.each([
  ['!Ref Size', 12],
  ['!Select [1, !Ref Sizes]', 4],
  ['!Select [0, !Split [";", "5;6"]]', 5],
  ['!Sub ["${A}${Size}", { A: 1 }]', 112],
  ['!Join ["", [2, 0]]', 20],
  ['{ "Fn::Length": !Ref Sizes }', 2],
  ['!If [Big, 8, 9]', 8],
  ['!If [Never, 8, !Ref "AWS::NoValue"]', 0],
  ['!If [Prod, 8, 8]', 8],
  ['!FindInMap [ByRegion, !Ref "AWS::Region", Same]', 9],
  ['!FindInMap [ByRegion, mars, Delay, { DefaultValue: 6 }]', 6],
  ['!If [Prod, 8, 9]', unknown(/parameter Env has no default/)],
  ['!If [Virginia, 8, 9]', unknown(/Region/)],
  ['!FindInMap [ByRegion, !Ref "AWS::Region", Delay]', unknown(/Region/)],
  ['!Ref Kept', unknown(/read from SSM/)],
  ['"{{resolve:ssm:/delay}}"', unknown(/read at deployment/)],
  ['!ImportValue delay', unknown(/export delay is not in these templates/)],
  ['soon', unknown(/must be a number/)],
])('%s resolves as far as it can', (expression, expected) => {
  expect(queueWith(`DelaySeconds: ${expression}`).delay).toEqual(expected);
});

test('a given Region and parameters settle what depends on them', () => {
  const queue = queueWith('DelaySeconds: !If [Prod, !FindInMap [ByRegion, !Ref "AWS::Region", Delay], 0]', {
    region: 'eu-west-1',
    parameters: { Env: 'prod' },
  });
  expect(queue).toMatchObject({ delay: 2, arn: 'arn:aws:sqs:eu-west-1:000000000000:Test-Q' });
});

test('an unknown piece of a name is a placeholder, and a generated FIFO name ends in .fifo', () => {
  expect(showPlaceholders(queueWith('QueueName: !Sub "${Env}-jobs"').name)).toBe('${Env}-jobs');
  expect(queueWith('FifoQueue: "true"').name).toBe('Test-Q.fifo');
});

test('a resource is left out when its condition is false, and marked when that is unknown', () => {
  const topology = topologyFrom(
    `${SECTIONS}Resources:
  A: { Type: AWS::SQS::Queue, Condition: Never }
  B: { Type: AWS::SQS::Queue, Condition: Prod }`,
  );
  expect(topology.all('queue')).toMatchObject([{ label: 'B', conditional: unknown(/Env/) }]);
});

test.each([
  ['string', 'String'],
  ['CommaDelimitedlist', 'CommaDelimitedList'],
  ['AWS::SSM::Parameter::value<String>', 'AWS::SSM::Parameter::Value<String>'],
])('the parameter type %s is refused, as by CloudFormation', (written, right) => {
  const text = `Parameters: { Name: { Type: '${written}', Default: jobs } }
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { QueueName: !Ref Name } } }`;
  expect(() => topologyFrom(text)).toThrow(`Name has its Type in the wrong case, so the deploy fails. Write ${right}.`);
});

test('conditions that need each other are refused', () => {
  const text = `Conditions: { A: !Not [!Condition B], B: !Not [!Condition A] }
Resources: { Q: { Type: AWS::SQS::Queue, Condition: A } }`;
  expect(() => topologyFrom(text)).toThrow('A → B → A');
});

test('resources that need each other are a cycle, without those that only wait for it', () => {
  const { cycles } = topologyFrom(`Resources:
  Waits: { Type: AWS::SQS::Queue, DependsOn: Key }
  Key: { Type: AWS::KMS::Key, Properties: { Description: !Sub '\${Jobs.Arn}' } }
  Jobs: { Type: AWS::SQS::Queue, Properties: { KmsMasterKeyId: !Ref Key, QueueName: !GetAtt Key.Arn } }`);
  expect(cycles.map((cycle) => cycle.map(({ label }) => label))).toEqual([['Key', 'Jobs']]);
});

test('Fn::ForEach declares queues, and is a gap when its collection is unknown', () => {
  const text = `Transform: AWS::LanguageExtensions
Parameters: { Teams: { Type: CommaDelimitedList } }
Resources:
  Fn::ForEach::Queues:
    - Team
    - !Ref Teams
    - Jobs&{Team}:
        Type: AWS::SQS::Queue
        Properties:
          QueueName: !Ref Team
          RedrivePolicy: { deadLetterTargetArn: !GetAtt [!Sub 'Parked&{Team}', Arn] }
      Parked&{Team}: { Type: AWS::SQS::Queue }`;
  const topology = topologyFrom(text, { parameters: { Teams: 'red-1,blue' } });
  const jobs = partOf(topology, 'queue', 'Jobsred1');
  expect([
    topology.all('queue').length,
    jobs.name,
    topology.deadLetterQueueOf(jobs)?.label,
    jobs.source.line(),
  ]).toEqual([4, 'red-1', 'Parkedred1', 4]);
  expect(topologyFrom(text).gaps).toMatchObject([
    { reason: expect.stringContaining('parameter Teams has no default') },
  ]);
});

test('loops that multiply are refused', () => {
  const items = Array.from({ length: 200 }, (_, index) => `i${index}`);
  const Resources = ['A', 'B', 'C'].reduce<object>(
    (body, name) => ({ [`Fn::ForEach::${name}`]: [name, items, body] }),
    { 'Q${A}${B}${C}': { Type: 'AWS::SQS::Queue' } },
  );
  expect(() => topologyFrom({ Transform: 'AWS::LanguageExtensions', Resources })).toThrow(
    /loops make more than 1,000,000/,
  );
});

test('macros and nested stacks that are not on disk are gaps', () => {
  const topology = topologyFrom(`Transform: Rewrite
Resources:
  Child: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: 'https://example.com/t.yaml' } }
  Q: { Type: AWS::SQS::Queue, Properties: { 'Fn::Transform': { Name: 'AWS::Include' } } }`);
  expect(topology.gaps.map(({ part }) => part.label)).toEqual(['Transform', 'Child', 'Q']);
  expect(partOf(topology, 'queue', 'Q').retention).toEqual(unknown(/AWS::Include/));
});
