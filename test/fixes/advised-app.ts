import * as cdk from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { QueueAlerts } from '../../src';
import { checkScope } from '../../src/nag/check-scope';
import { Finding } from '../../src/rules';
import { newStack } from '../support/stacks';

/** What advice takes to be imported. */
const IMPORTS = {
  Duration: cdk.Duration,
  QueueAlerts,
  RemovalPolicy: cdk.RemovalPolicy,
  Stack: cdk.Stack,
  actions: cdk.aws_cloudwatch_actions,
  cloudwatch: cdk.aws_cloudwatch,
  iam: cdk.aws_iam,
  kms: cdk.aws_kms,
  lambda: cdk.aws_lambda,
  sns: cdk.aws_sns,
  sqs: cdk.aws_sqs,
  subscriptions: cdk.aws_sns_subscriptions,
};

/** Builds a stack. It spreads `props()` where the advised props belong, and returns its variables. */
export type Build = (stack: cdk.Stack, props: () => any) => Record<string, unknown> | void;

/** Gives a class the name under which jsii would export it, as the construct tree shows it. */
export function exportedAs<T extends object>(fqn: string, constructClass: T): T {
  return Object.assign(constructClass, { [Symbol.for('jsii.rtti')]: { fqn, version: '1.0.0' } });
}

/** Somebody's L3, which takes no props for its queue. */
export const Inbox = exportedAs(
  'acme.Inbox',
  class extends Construct {
    readonly queue = new cdk.aws_sqs.Queue(this, 'Mail');
  },
);

/** The findings of the stack, after the code in the advice has been pasted into it. */
export function findingsOf(build: Build, advice = ''): readonly Finding[] {
  const stack = newStack();
  const snippets = [...advice.matchAll(/`([^`]+)`/g)].map(([, code]) => code.replace(/ as [\w.]+\)/g, ')'));
  const isProp = (code: string) => /^\w+: /.test(code);
  const run = (code: string, variables = {}) => {
    const scope = { ...IMPORTS, ...variables };
    return new Function(...Object.keys(scope), `return ${code}`).call(stack, ...Object.values(scope));
  };
  const children = () => Object.fromEntries(stack.node.children.map((each) => [each.node.id.toLowerCase(), each]));
  const alertTopic = new cdk.aws_sns.Topic(stack, 'Alerts');
  alertTopic.addSubscription(new cdk.aws_sns_subscriptions.EmailSubscription('oncall@example.com'));
  const variables = build(stack, () => run(`{ ${snippets.filter(isProp).join(', ')} }`, { alertTopic, ...children() }));
  for (const code of snippets.filter((each) => !isProp(each))) run(code, { alertTopic, ...children(), ...variables });
  return checkScope(stack).findings;
}
