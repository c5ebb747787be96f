/**
 * From Lambda's "Granting Lambda function access to AWS services", and EventBridge's "Using resource-based policies":
 * a topic, or a rule without a role, needs a permission on the very function, alias or version that it invokes.
 */
import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as events from 'aws-cdk-lib/aws-events';
import * as targets from 'aws-cdk-lib/aws-events-targets';
import * as sns from 'aws-cdk-lib/aws-sns';
import * as subscriptions from 'aws-cdk-lib/aws-sns-subscriptions';
import { check } from '../../src/rules';
import { emulate } from '../../src/testing';
import { arn, ref, resource } from '../support/sound-stack';
import { newFunction } from '../support/stacks';
import { topologyFrom } from '../support/topology';

const PARTS = {
  News: resource('SNS::Topic'),
  Gossip: resource('SNS::Topic'),
  Reader: resource('Lambda::Function', { Role: 'arn:aws:iam::123456789012:role/reader' }),
  Live: resource('Lambda::Alias', { FunctionName: ref('Reader'), FunctionVersion: '1', Name: 'live' }),
};
const subscribed = (Endpoint: object = arn('Reader')) => ({
  Feed: resource('SNS::Subscription', { TopicArn: ref('News'), Protocol: 'lambda', Endpoint }),
});
const ruled = (target = {}) => ({
  Feed: resource('Events::Rule', {
    EventPattern: { source: ['shop'] },
    Targets: [{ Id: 'Reader', Arn: arn('Reader'), ...target }],
  }),
});
const permission = (changes = {}) => ({
  Permission: resource('Lambda::Permission', {
    Action: 'lambda:InvokeFunction',
    FunctionName: ref('Reader'),
    Principal: 'sns.amazonaws.com',
    SourceArn: ref('News'),
    ...changes,
  }),
});
const templateOf = (...parts) => ({
  Parameters: { Given: { Type: 'String' } },
  Resources: Object.assign({}, PARTS, ...parts),
});

function verdictOn(template) {
  const { findings, notChecked } = check(topologyFrom(template));
  if (findings.some(({ rule }) => rule === 'delivery-denied')) return 'denied';
  return notChecked.some(({ part }) => part.kind === 'route') ? 'not checked' : 'allowed';
}

test.each<[string, string, object[]]>([
  ['a topic with its permission', 'allowed', [subscribed(), permission()]],
  ['a permission for every topic', 'allowed', [subscribed(), permission({ SourceArn: undefined })]],
  ['a permission for its own account', 'allowed', [subscribed(), permission({ SourceAccount: ref('AWS::AccountId') })]],
  ['an alias with its permission', 'allowed', [subscribed(ref('Live')), permission({ FunctionName: ref('Live') })]],
  ['a topic with no permission', 'denied', [subscribed()]],
  ['a permission for another topic', 'denied', [subscribed(), permission({ SourceArn: ref('Gossip') })]],
  ['a permission for another service', 'denied', [subscribed(), permission({ Principal: 's3.amazonaws.com' })]],
  ['an alias whose function has the permission', 'denied', [subscribed(ref('Live')), permission()]],
  ['a rule with no permission', 'denied', [ruled()]],
  [
    'a rule with its permission',
    'allowed',
    [ruled(), permission({ Principal: 'events.amazonaws.com', SourceArn: arn('Feed') })],
  ],
  ['a permission for an unknown function', 'not checked', [subscribed(), permission({ FunctionName: ref('Given') })]],
  ['a permission for an unknown topic', 'not checked', [subscribed(), permission({ SourceArn: ref('Given') })]],
  ['a permission for an unknown service', 'not checked', [subscribed(), permission({ Principal: ref('Given') })]],
  [
    'an include that may hold the permission',
    'not checked',
    [subscribed(), { 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 's3://shop/more.yaml' } } }],
  ],
])('%s is %s', (_, verdict, parts) => {
  expect(verdictOn(templateOf(...parts))).toBe(verdict);
});

test.each([[undefined], ['live']])('SAM gives its events and connectors permission, with the alias %s', (alias) => {
  const Events = {
    Topic: { Type: 'SNS', Properties: { Topic: ref('News') } },
    Rule: { Type: 'EventBridgeRule', Properties: { Pattern: { source: ['shop'] } } },
  };
  const Connector = resource('Serverless::Connector', {
    Source: { Id: 'News' },
    Destination: { Id: 'Reader' },
    Permissions: ['Write'],
  });
  const Writer = resource('Serverless::Function', { AutoPublishAlias: alias, Events });

  const template = { Transform: 'AWS::Serverless-2016-10-31', ...templateOf(subscribed(), { Writer, Connector }) };

  expect(verdictOn(template)).toBe('allowed');
});

test("CDK's subscriptions and targets are allowed, on a function, an alias and a version", () => {
  const stack = new Stack(new App(), 'Shop');
  const fn = newFunction(stack, 'Reader');
  for (const [index, invoked] of [fn, fn.addAlias('live'), fn.currentVersion].entries()) {
    new sns.Topic(stack, `News${index}`).addSubscription(new subscriptions.LambdaSubscription(invoked));
    const eventPattern = { source: ['shop'] };
    new events.Rule(stack, `Rule${index}`, { eventPattern, targets: [new targets.LambdaFunction(invoked)] });
  }

  expect(verdictOn(Template.fromStack(stack).toJSON())).toBe('allowed');
});

test.each([
  [1, permission()],
  [0, {}],
])('the emulator invokes the function %i times', async (times, granted) => {
  const aws = emulate(templateOf(subscribed(), granted));
  const handler = jest.fn();
  aws.function('Reader').handle(handler);

  aws.topic('News').publish('hello');
  await aws.advance(60);

  expect(handler).toHaveBeenCalledTimes(times);
});
