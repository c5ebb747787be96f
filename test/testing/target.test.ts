import { SQS } from '@aws-sdk/client-sqs';
import {
  aws_events as events,
  aws_events_targets as targets,
  aws_stepfunctions as sfn,
  aws_stepfunctions_tasks as tasks,
} from 'aws-cdk-lib';
import { SafeQueue } from 'cdk-safe-queues';
import { emulate } from 'cdk-safe-queues/testing';
import { newFunction, newStack } from '../support/stacks';

const stack = newStack();
const refunds = new SafeQueue(stack, 'Refunds');
const send = new tasks.SqsSendMessage(stack, 'Send', { queue: refunds, messageBody: sfn.TaskInput.fromText('go') });
const approval = new sfn.StateMachine(stack, 'Approval', { definitionBody: sfn.DefinitionBody.fromChainable(send) });
new events.Rule(stack, 'Returns', { eventPattern: { source: ['shop'] } }).addTarget(
  new targets.SfnStateMachine(approval),
);
new events.Rule(stack, 'Audits', { eventPattern: { source: ['audit'] } }).addTarget(
  new targets.LambdaFunction(newFunction(stack, 'Audit')),
);
const returned = { source: 'shop', detailType: 'Returned', detail: { id: 1 } };

test('a delivery to a state machine is listed, and no matcher that rests on it passes', async () => {
  const aws = emulate(stack);
  expect(aws.notChecked).toEqual([]);
  aws.bus().put(returned);
  await aws.advance(60);
  expect(aws.notChecked).toEqual([{ resource: 'Approval', reason: expect.stringContaining('is not emulated') }]);
  expect(() => expect(aws).not.toHaveLostMessages()).toThrow('Approval');
  expect(() => expect(aws.queue(refunds)).toBeDrained()).toThrow('Approval');
});

test('a test can stand in for it', async () => {
  const aws = emulate(stack);
  const QueueUrl = aws.queue(refunds).url;
  const sqs = new SQS({ useQueueUrlAsEndpoint: false });
  const approve = ({ detail }) => sqs.sendMessage({ QueueUrl, MessageBody: JSON.stringify(detail) });
  aws.target(approval).handle(approve, { role: approval.role });
  aws.bus().put(returned);
  await aws.advance(60);
  expect(aws.target('Approval').received).toMatchObject([{ source: 'shop' }]);
  expect(aws.queue(refunds).messages).toMatchObject([{ body: '{"id":1}' }]);
  expect(aws).not.toHaveLostMessages();
});

test('an event for a function without a handler is listed', () => {
  const aws = emulate(stack);
  aws.bus().put({ source: 'audit', detailType: 'Due' });
  expect(aws.notChecked).toEqual([{ resource: 'Audit events', reason: expect.stringContaining('no handler') }]);
});

test('a wrong name gives the choices', () => {
  expect(() => emulate(stack).target('Refunds')).toThrow('Choose from: Approval.');
});
