import { parse } from 'yaml';
import { check } from '../../src/rules';
import { topologyFrom } from '../support/topology';

const ARN = { 'Fn::GetAtt': 'Orders.Arn' };
const POLL = { Jobs: { Type: 'SQS', Properties: { Queue: ARN } } };
const VIA_QUEUE = { Jobs: { Type: 'SNS', Properties: { Topic: { Ref: 'News' }, SqsSubscription: true } } };

function app(properties: object, globals: object = {}) {
  return structuredClone({
    Transform: 'AWS::Serverless-2016-10-31',
    Globals: { Function: { Runtime: 'nodejs22.x', Handler: 'index.handler', ...globals } },
    Resources: {
      Orders: { Type: 'AWS::SQS::Queue' },
      News: { Type: 'AWS::SNS::Topic' },
      Worker: { Type: 'AWS::Serverless::Function', Properties: { CodeUri: '.', ...properties } as any },
    },
  });
}

const findingsOf = (template) => check(topologyFrom(template)).findings;
const fixFor = (rule, template) => findingsOf(template).find((finding) => finding.rule === rule)?.fix;

test.each([
  ['concurrency-above-reserved', app({ Events: POLL, ReservedConcurrentExecutions: 4 }), 'ScalingConfig'],
  [
    'consumer-disabled',
    app({ Events: { Jobs: { Type: 'SQS', Properties: { Queue: ARN, Enabled: false } } } }),
    'Enabled',
  ],
])('the path advised for %s lies in the event, and setting it cures the finding', (rule, template, property) => {
  const [, path, value] = /^Set (\S+) of Worker to (\w+)/.exec(fixFor(rule, template)!)!;
  expect(path).toContain(`Events.Jobs.Properties.${property}`);
  const keys = path.split('.');
  const holder = keys.slice(0, -1).reduce((node, key) => (node[key] ??= {}), template.Resources.Worker.Properties);
  holder[keys.at(-1)!] = parse(value);
  expect(fixFor(rule, template)).toBeUndefined();
});

test('a grant to a generated role is a policy template, which cures the finding', () => {
  const template = app({ Environment: { Variables: { QUEUE_URL: { Ref: 'Orders' } } } });
  expect(fixFor('program-denied', template)).toContain(
    '`SQSSendMessagePolicy: { QueueName: !GetAtt Orders.QueueName }` to the Policies of Worker',
  );
  template.Resources.Worker.Properties.Policies = [
    { SQSSendMessagePolicy: { QueueName: { 'Fn::GetAtt': 'Orders.QueueName' } } },
  ];
  expect(fixFor('program-denied', template)).toBeUndefined();
});

test("the entry advised for a function's key can be pasted into its Policies", () => {
  const template: any = app({ Events: POLL });
  const root = { AWS: { 'Fn::Sub': 'arn:aws:iam::${AWS::AccountId}:root' } };
  const Statement = [{ Effect: 'Allow', Principal: root, Action: 'kms:*', Resource: '*' }];
  template.Resources.Key = { Type: 'AWS::KMS::Key', Properties: { KeyPolicy: { Statement } } };
  template.Resources.Orders.Properties = { KmsMasterKeyId: { Ref: 'Key' } };
  expect(fixFor('consumer-denied', template)).toBe(
    'Add `KMSDecryptPolicy: { KeyId: !Ref Key }` to the Policies of Worker.',
  );
  template.Resources.Worker.Properties.Policies = [{ KMSDecryptPolicy: { KeyId: { Ref: 'Key' } } }];
  expect(fixFor('consumer-denied', template)).toBeUndefined();
});

test('a value that comes from Globals is said to', () => {
  const fixes = [0, 1].map((count) => findingsOf(app({ Events: POLL }, { ReservedConcurrentExecutions: count })));
  for (const findings of fixes) {
    expect(findings.find(({ rule }) => /reserved/.test(rule))!.fix).toContain('Globals.Function');
  }
});

test('what SAM generates is never called by a logical ID that the file lacks', () => {
  const findings = findingsOf(app({ Events: VIA_QUEUE, Timeout: 60 }));
  expect(findings.map(({ message, fix }) => `${message} ${fix}`).join('\n')).not.toMatch(/WorkerJobs|WorkerRole/);
  expect(findings.find(({ rule, part }) => rule === 'no-dlq' && part.label === 'Worker/Jobs/Queue')!.fix).toContain(
    'Events.Jobs.Properties.SqsSubscription',
  );
});

test("a plain resource beside SAM's keeps the words of CloudFormation", () => {
  expect(fixFor('visibility-below-timeout', app({ Events: POLL, Timeout: 60 }))).toMatch(/^Set VisibilityTimeout to/);
});
