import { App, appOf, POLLS_JOBS, project, QUEUE, samFunction, samTemplate } from './project';
import { until } from './until';
import { Emulator, EmulatorEvent } from '../../src/emulator';
import { onWallClock, Runner } from '../../src/runtimes';
import { readTopology } from '../../src/template';
import { startServer } from '../../src/wire';

const SLEEP = "const { setTimeout: sleep } = require('node:timers/promises');";

test('invocations run side by side, each in a process of its own', async () => {
  // None returns until all three have started.
  const code = `${SLEEP} const fs = require('node:fs');
    exports.handler = async () => {
      fs.appendFileSync('started', 'x');
      while (fs.statSync('started').size < 3) await sleep(5);
      return process.pid;
    };`;
  const outcomes = await appOf({ 'src/index.js': code }).invokeAll([1, 2, 3]);
  expect(new Set(outcomes.map((outcome) => outcome.kind === 'returned' && outcome.response)).size).toBe(3);
});

test('past the cap they wait, which is no throttle and uses up none of the timeout', async () => {
  const code = `${SLEEP}
    exports.handler = async (event, context) => {
      const left = context.getRemainingTimeInMillis();
      await sleep(100);
      return { pid: process.pid, deadline: Date.now() + context.getRemainingTimeInMillis(), left };
    };`;
  const app = appOf({ 'src/index.js': code }, {}, { maxProcesses: 1 });
  const responses = (await app.invokeAll([1, 2, 3])).map((outcome: any) => outcome.response);
  expect(new Set(responses.map(({ pid }) => pid)).size).toBe(1);
  expect(responses[2].deadline - responses[0].deadline).toBeGreaterThanOrEqual(190);
  expect(app.events.filter(({ type }) => type === 'throttled')).toEqual([]);
});

test('more functions than processes take turns', async () => {
  const functions = Object.fromEntries(['A', 'B', 'C'].map((name) => [name, samFunction()]));
  const code = 'exports.handler = async () => process.env.AWS_LAMBDA_FUNCTION_NAME.at(-1)';
  const app = new App(project({ 'template.json': samTemplate(functions), 'src/index.js': code }), { maxProcesses: 1 });
  expect(await Promise.all(['A', 'B', 'C', 'A'].map((name) => app.invoke({}, name)))).toEqual(['A', 'B', 'C', 'A']);
});

test('functions that invoke each other do not wait for each other for ever', async () => {
  const code = `const { Lambda } = require('@aws-sdk/client-lambda');
    const FunctionName = process.env.AWS_LAMBDA_FUNCTION_NAME;
    const below = async (depth) =>
      JSON.parse((await new Lambda().invoke({ FunctionName, Payload: String(depth - 1) })).Payload.transformToString());
    exports.handler = async (depth) => {
      if (depth === 0) return 1;
      const [left, right] = await Promise.all([below(depth), below(depth)]);
      return left + right;
    };`;
  const app = appOf(
    { 'src/index.js': code },
    { Policies: [{ LambdaInvokePolicy: { FunctionName: '*' } }] },
    { maxProcesses: 1 },
  );
  expect(await app.invoke(2)).toBe(4);
});

test('a function that busy callers invoke stays warm, even when they fill every place', async () => {
  const code = `const { Lambda } = require('@aws-sdk/client-lambda');
    exports.handler = async () => (await new Lambda().invoke({ FunctionName: 'helper' })).Payload.transformToString();
    exports.helper = async () => process.pid;`;
  const Fn = samFunction({ Policies: [{ LambdaInvokePolicy: { FunctionName: 'helper' } }] });
  const template = samTemplate({ Fn, Helper: samFunction({ FunctionName: 'helper', Handler: 'index.helper' }) });
  const app = new App(project({ 'template.json': template, 'src/index.js': code }), { maxProcesses: 1 });
  const helpers = (await app.invokeAll([1, 2, 3])).map((outcome: any) => outcome.response);
  expect(helpers).toEqual(Array(3).fill(expect.stringMatching(/^\d+$/)));
  expect(new Set(helpers).size).toBe(1);
});

test('functions do not wait for ever either when a handler of the test stands between them', async () => {
  const code = `const { Lambda } = require('@aws-sdk/client-lambda');
    exports.handler = async (event) =>
      event === 'last' ? 7 : (await new Lambda().invoke({ FunctionName: 'between' })).Payload.transformToString();`;
  const Fn = samFunction({ Policies: [{ LambdaInvokePolicy: { FunctionName: 'between' } }] });
  const template = samTemplate({ Fn, Between: samFunction({ FunctionName: 'between' }) });
  const app = new App(project({ 'template.json': template, 'src/index.js': code }), { maxProcesses: 1 });
  const [fn, between] = app.emulator.functions.values();
  between.handle(({ hops, complete }) => fn.clock.after(1, () => fn.invoke({ event: () => 'last', hops }, complete)));
  expect(await app.invoke()).toBe('7');
});

test('on the wall clock, a mapping leaves in the queue what no process is free for', async () => {
  const folder = project({
    'template.json': samTemplate({ Jobs: QUEUE, Fn: samFunction(POLLS_JOBS) }),
    'src/index.js': `${SLEEP} exports.handler = () => sleep(20);`,
  });
  const emulator = new Emulator(readTopology([folder]));
  const [[queue], [fn]] = [emulator.queues.values(), emulator.functions.values()];
  const events: EmulatorEvent['type'][] = [];
  let mostRunning = 0;
  emulator.listen(({ type }) => {
    events.push(type);
    mostRunning = Math.max(mostRunning, fn.running);
  });
  for (let sent = 0; sent < 10; sent++) queue.send({ body: 'job' });
  // At this speed, the visibility timeout would end before a process has started, if the clock did not slow down.
  const server = await startServer(emulator, { speed: 100_000 });
  const runner = new Runner(emulator, { timekeeper: onWallClock(server), maxProcesses: 2 });
  runner.install();
  await until(() => queue.size === 0);
  await runner.close();
  await server.close();

  // An invocation that has ended is counted until the clock next moves.
  expect(mostRunning).toBeLessThanOrEqual(3);
  expect(events.filter((type) => type === 'received')).toHaveLength(10);
  expect(events.filter((type) => type === 'deleted')).toHaveLength(10);
});
