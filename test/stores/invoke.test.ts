import { setTimeout as sleep } from 'node:timers/promises';
import { InvokeCommandInput, Lambda } from '@aws-sdk/client-lambda';
import { app, samFunction } from './app';

const resources = { Price: samFunction({ FunctionName: 'price', Timeout: 2 }) };
const policies = [{ LambdaInvokePolicy: { FunctionName: { Ref: 'Price' } } }];
const invoke = (input: Partial<InvokeCommandInput> = {}, client = new Lambda({})) =>
  client.invoke({ FunctionName: 'price', Payload: '{"count":2}', ...input });
const payloadOf = ({ Payload }: any) => JSON.parse(Payload.transformToString());

test("a caller waits on the virtual clock for the other function's response", async () => {
  const { aws, asWork } = app({ resources, policies });
  aws.function('Price').handle(({ count }: any) => sleep(1500, { total: count * 3 }));
  const result = await asWork(async () => {
    const start = Date.now();
    return [payloadOf(await invoke()), Date.now() - start];
  });
  expect(result).toEqual([{ total: 6 }, 1500]);
  expect(payloadOf(await invoke({}, aws.attach(new Lambda({}))))).toEqual({ total: 6 });
});

test.each([
  ['throws', () => Promise.reject(new TypeError('no price')), { errorType: 'TypeError', errorMessage: 'no price' }],
  ['times out', () => sleep(9000), { errorType: 'Sandbox.Timedout' }],
])('when the function %s, the call succeeds with a FunctionError', async (_, handler, expected) => {
  const { aws, asWork } = app({ resources, policies });
  aws.function('Price').handle(handler);
  const result = await asWork(invoke);
  expect(result).toMatchObject({ StatusCode: 200, FunctionError: 'Unhandled' });
  expect(payloadOf(result)).toMatchObject(expected);
});

test('an event is accepted at once and retried twice, and a dry run runs nothing', async () => {
  const { aws, asWork } = app({ resources, policies });
  aws.function('Price').handle(() => Promise.reject(new Error('down')));
  expect((await asWork(() => invoke({ InvocationType: 'DryRun' }))).StatusCode).toBe(204);
  expect((await asWork(() => invoke({ InvocationType: 'Event' }))).StatusCode).toBe(202);
  await aws.advance(600);
  expect(aws.function('Price').invocations).toBe(3);
});

test.each([
  [{ policies: [] }, {}, 'AccessDeniedException'],
  [{ policies: ['AWSLambdaRole'] }, { FunctionName: 'other' }, 'ResourceNotFoundException'],
  [{ policies }, { Payload: 'not JSON' }, 'InvalidRequestContentException'],
  [{ policies }, {}, 'NotEmulated'],
])('with %j and %j, a function without a handler gives %s', async (parts, input, name) => {
  expect((await app({ resources, ...parts }).asWork(() => invoke(input))).name).toBe(name);
});

test("the function's own policy can admit the role", async () => {
  const Properties = {
    FunctionName: { Ref: 'Price' },
    Action: 'lambda:InvokeFunction',
    Principal: { 'Fn::GetAtt': ['WorkRole', 'Arn'] },
  };
  const { asWork } = app({ resources: { ...resources, Permission: { Type: 'AWS::Lambda::Permission', Properties } } });
  expect((await asWork(() => invoke({ InvocationType: 'DryRun' }))).StatusCode).toBe(204);
});
