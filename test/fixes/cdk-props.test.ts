import { join } from 'node:path';
import * as ts from 'typescript';
import { CDK_L1, L2_PROPS } from '../../src/fixes/dialects/cdk';
import { Setting } from '../../src/fixes/setting';

/** The props of the L2 and of the L1 that hold each family of settings. */
const OWNERS = {
  queue: ['sqs.QueueProps', 'sqs.CfnQueueProps'],
  topic: ['sns.TopicProps', 'sns.CfnTopicProps'],
  subscription: ['subscriptions.SqsSubscriptionProps', 'sns.CfnSubscriptionProps'],
  producer: ['events.RuleProps & targets.SqsQueueProps', 'events.CfnRuleProps & events.CfnRule.TargetProperty'],
  poller: ['sources.SqsEventSourceProps', 'lambda.CfnEventSourceMappingProps'],
  // The oldest supported CDK has provisioned pollers on the mapping alone. Advice names them only once they are set.
  mapping: [
    'sources.SqsEventSourceProps & Pick<lambda.EventSourceMappingProps, "provisionedPollerConfig">',
    'lambda.CfnEventSourceMappingProps',
  ],
  function: ['lambda.FunctionProps', 'lambda.CfnFunctionProps'],
  key: ['kms.KeyProps', 'kms.CfnKeyProps'],
  alarm: [
    'Omit<cloudwatch.AlarmProps, "metric"> & cloudwatch.CompositeAlarmProps & { metric: cloudwatch.MetricProps }',
    'cloudwatch.CfnAlarmProps & cloudwatch.CfnCompositeAlarmProps',
  ],
};
const MODULES = {
  sqs: 'sqs',
  sns: 'sns',
  subscriptions: 'sns-subscriptions',
  events: 'events',
  targets: 'events-targets',
  sources: 'lambda-event-sources',
  lambda: 'lambda',
  kms: 'kms',
  cloudwatch: 'cloudwatch',
};

/** A type that exists only if the props have this path. */
const typeAt = (owner: string, path: string) =>
  path.split('.').reduce((type, name) => `NonNullable<(${type})['${name}']>`, owner);

function errorsIn(types: string[]): string[] {
  const file = join(__dirname, 'advised-props.ts');
  const imports = Object.entries(MODULES).map(([name, path]) => `import * as ${name} from 'aws-cdk-lib/aws-${path}';`);
  const text = [...imports, ...types.map((type, index) => `type T${index} = ${type};`)].join('\n');
  const options = { strict: true, types: [], lib: ['lib.es2020.d.ts'] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? text : readFile(name));
  const program = ts.createProgram([file], options, host);
  const diagnostics = program.getSemanticDiagnostics(program.getSourceFile(file));
  return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

test('every prop that advice can name is one that aws-cdk-lib declares', () => {
  const types = (Object.entries(L2_PROPS) as [Setting, string][]).flatMap(([setting, path]) => {
    const [l2, l1] = OWNERS[setting.split('.')[0]];
    const ofL2 = typeAt(l2, setting === 'queue.maxReceiveCount' ? `deadLetterQueue.${path}` : path);
    // An L1 is retained by a call, not by a prop.
    return setting.includes('retained') ? [ofL2] : [ofL2, typeAt(l1, CDK_L1.propertyOf(setting))];
  });
  const invented = typeAt('sqs.QueueProps', 'messageRetention');
  expect(errorsIn([...types, invented])).toEqual([expect.stringContaining("'messageRetention' does not exist")]);
}, 120_000);
