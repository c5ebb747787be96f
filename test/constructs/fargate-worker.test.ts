import { aws_ecs as ecs, Duration, Lazy, Stack } from 'aws-cdk-lib';
import {
  logicalId,
  newFunction,
  newStack,
  propsOf,
  propsOfType,
  resourceOf,
  resources,
  text,
  warnings,
} from './support';
import { newWorker } from './worker-support';
import { FargateWorker, SafeQueue } from '../../src';
import { runDrills } from '../../src/drills';
import { check } from '../../src/rules';
import { readTopology } from '../../src/template';

const containerOf = (worker) => propsOf(worker.taskDefinition).ContainerDefinitions[0];
const variablesOf = (worker) =>
  Object.fromEntries(containerOf(worker).Environment.map(({ Name, Value }) => [Name, Value]));
const grantsOf = (worker) =>
  propsOf(worker.taskDefinition.taskRole.node.findChild('DefaultPolicy')).PolicyDocument.Statement;
const topologyOf = (stack) => readTopology([stack.node.root.synth().directory]);
const LONG = { processingTime: Duration.minutes(20), heartbeat: true };

test('its resources keep their logical IDs', () => {
  expect(
    Object.keys(resources(newWorker().stack))
      .filter((id) => id.startsWith('Worker'))
      .sort(),
  ).toEqual([
    'WorkerLogs4B5B6506',
    'WorkerScalingBusyAlarm9416C46A',
    'WorkerScalingBusyPolicy809A9E45',
    'WorkerScalingQuietAlarm17CDB03F',
    'WorkerScalingQuietPolicyA20335A6',
    'WorkerService3F60922A',
    'WorkerServiceSecurityGroup31B1E69F',
    'WorkerServiceTaskCountTarget62C0CE6C',
    'WorkerTaskExecutionRoleCF05FF47',
    'WorkerTaskExecutionRoleDefaultPolicy2C3E93FD',
    'WorkerTaskF8C51906',
    'WorkerTaskTaskRoleDefaultPolicy2C056512',
    'WorkerTaskTaskRoleF574308B',
  ]);
});

test("the program is told its queue, and has Fargate's longest time to stop", () => {
  const { stack, queue, worker } = newWorker(
    { environment: { STAGE: 'live' }, concurrency: 4 },
    { messagesPerReceive: 2 },
  );

  expect(variablesOf(worker)).toEqual({
    STAGE: 'live',
    QUEUE_URL: { Ref: logicalId(queue) },
    VISIBILITY_TIMEOUT_SECONDS: '120',
    MESSAGES_PER_RECEIVE: '2',
    CONCURRENCY: '4',
  });
  expect(containerOf(worker).StopTimeout).toBe(120);
  expect(JSON.stringify(grantsOf(worker))).not.toContain('TaskProtection');
  expect(warnings(stack)).toEqual([]);
});

test('the program is told the visibility timeout that a later consumer of a queue in another stack causes', () => {
  const stack = newStack();
  const queue = new SafeQueue(new Stack(stack.node.root, 'Queues'), 'Jobs', { processingTime: Duration.seconds(30) });
  const worker = new FargateWorker(stack, 'Worker', {
    queue,
    cluster: new ecs.Cluster(stack, 'Cluster'),
    image: ecs.ContainerImage.fromRegistry('worker'),
  });
  queue.addLambdaConsumer(newFunction(stack, 'Function', 100));

  expect(variablesOf(worker).VISIBILITY_TIMEOUT_SECONDS).toBe('600');
});

test('a deployment keeps the task count and the old tasks, and rolls back if new ones fail', () => {
  const service = propsOf(newWorker().worker.service);
  expect(service.DesiredCount).toBeUndefined();
  expect(service.DeploymentConfiguration).toMatchObject({
    MinimumHealthyPercent: 100,
    DeploymentCircuitBreaker: { Enable: true, Rollback: true },
  });
});

test('the task has the size that it is given, and its logs are kept for a month and outlive the stack', () => {
  const { worker } = newWorker({ cpu: 1024, memoryLimitMiB: 2048 });
  expect(propsOf(worker.taskDefinition)).toMatchObject({ Cpu: '1024', Memory: '2048' });
  expect(resourceOf(worker.node.findChild('Logs'))).toMatchObject({
    DeletionPolicy: 'Retain',
    Properties: { RetentionInDays: 30 },
  });
});

test('a service may have the 5,000 tasks that ECS allows, and no more', () => {
  expect(() => newWorker({ minTasks: 5000 })).not.toThrow();
  expect(() => newWorker({ maxTasks: 5001 })).toThrow('maxTasks is 5001. Give a whole number from 1 to 5000.');
});

test('a fixed number of tasks has no scaling', () => {
  const { stack, worker } = newWorker({ minTasks: 3, maxTasks: 3 });
  expect(propsOf(worker.service).DesiredCount).toBe(3);
  expect(propsOfType(stack, 'AWS::ApplicationAutoScaling::ScalableTarget')).toEqual([]);
});

test('work of up to 120 s needs no protection, and longer work fails synthesis without it', () => {
  expect(() => newWorker({}, { messagesPerReceive: 4 })).not.toThrow();
  expect(() => newWorker({}, { messagesPerReceive: 5 })).toThrow(
    /^\[Shop\/Worker\] .* takes up to 2 min 30 s, .* set scaleInProtection: true/,
  );
});

test('with protection, a task may protect the tasks of its own cluster', () => {
  const { worker } = newWorker({ scaleInProtection: true }, LONG);
  const { Resource } = grantsOf(worker).find(({ Action }) => Action.includes('ecs:UpdateTaskProtection'));

  expect(text(Resource)).toBe(
    `arn:\${AWS::Partition}:ecs:\${AWS::Region}:\${AWS::AccountId}:task/\${${logicalId(worker.service.cluster)}}/*`,
  );
  expect(variablesOf(worker)).toMatchObject({ TASK_PROTECTION_MINUTES: '40', VISIBILITY_TIMEOUT_SECONDS: '300' });
});

test.each([
  ['Shop/Jobs does not say how long a job takes', {}, { processingTime: undefined }],
  ['minTasks is -1. Give a whole number from 0 to 5000', { minTasks: -1 }, {}],
  ['maxTasks is 2. Give a whole number from 3 to 5000', { minTasks: 3, maxTasks: 2 }, {}],
  ['maxTasks is 0. Give a whole number from 1 to 5000', { minTasks: 0, maxTasks: 0 }, {}],
  ['maxTasks is a token', { maxTasks: Lazy.number({ produce: () => 5 }) }, {}],
  ['concurrency is 1.5', { concurrency: 1.5 }, {}],
  ['backlogPerTask is 0', { backlogPerTask: 0 }, {}],
  ['QUEUE_URL is set from the queue', { environment: { QUEUE_URL: 'other' } }, {}],
])('synthesis fails: %s', (message, props, queueProps) => {
  expect(() => newWorker(props, queueProps)).toThrow(`[Shop/Worker] ${message}`);
});

describe('check and drill', () => {
  test.each([
    ['a short job', {}, {}],
    ['a long job from zero tasks', { minTasks: 0, scaleInProtection: true }, LONG],
    ['a FIFO queue with a customer key', {}, { fifo: true, encryption: 'KMS' }],
  ])('see the task as the consumer, and find no fault with %s', (_, props, queueProps) => {
    const topology = topologyOf(newWorker(props, queueProps).stack);
    const { findings, notChecked } = check(topology);

    expect(topology.all('worker').map(({ label, queueArn }) => [label, topology.labelOf(queueArn)])).toEqual([
      ['Worker/Task/worker', 'Jobs'],
    ]);
    expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(notChecked).toEqual([]);
    const results = runDrills(topology);
    expect(results.filter(({ verdict }) => verdict === 'fail')).toEqual([]);
    expect(results.find(({ drill }) => drill === 'outage')).toMatchObject({ verdict: 'pass' });
  });

  test('do not take a scaling alarm for one that tells somebody', () => {
    const topology = topologyOf(newWorker({}, { alarms: false }).stack);

    expect(check(topology).findings.map(({ rule }) => rule)).toContain('no-age-alarm');
    expect(runDrills(topology, { drills: ['outage'] })).toMatchObject([{ verdict: 'fail' }]);
  });
});
