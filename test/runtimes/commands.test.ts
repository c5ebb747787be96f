import { App, appOf, project, QUEUE, samFunction, samTemplate } from './project';
import { until } from './until';

/** A custom runtime, as AWS's documentation of the Runtime API describes one. */
const RUNTIME = `#!/usr/bin/env node
  const api = 'http://' + process.env.AWS_LAMBDA_RUNTIME_API + '/2018-06-01/runtime';
  const post = (path, body) => fetch(api + path, { method: 'POST', body: JSON.stringify(body) });
  (async () => {
    if (process.env.BROKEN) await post('/init/error', { errorType: 'Runtime.NoConfig', errorMessage: 'no config' });
    for (;;) {
      const next = await fetch(api + '/invocation/next');
      const [event, path] = [await next.json(), '/invocation/' + next.headers.get('lambda-runtime-aws-request-id')];
      console.log('handling');
      if (event.fail) await post(path + '/error', { errorType: 'Refused', errorMessage: 'no' });
      if (event.fail === 'for good') process.exit(2);
      const response = { handler: process.env._HANDLER, stage: process.env.STAGE, args: process.argv.slice(2) };
      if (!event.fail) await post(path + '/response', response);
    }
  })();`;

const withSettings = (handlers: object, files: object, Resources: object) =>
  new App(project({ 'template.json': samTemplate(Resources), 'settings.yaml': { handlers }, ...files }), {
    settingsFile: 'settings.yaml',
  });

test("a custom runtime's bootstrap gets events, and reports responses and errors", async () => {
  const app = appOf({ 'src/bootstrap': RUNTIME }, { Runtime: 'provided.al2023' });
  expect(await app.invoke()).toMatchObject({ handler: 'index.handler' });
  await expect(app.invoke({ fail: true })).rejects.toMatchObject({ name: 'Refused', message: 'no' });
  expect(app.logs).toEqual(['handling', 'handling']);
});

test('a runtime that exits after it has reported an error costs the next invocation nothing', async () => {
  const app = appOf({ 'src/bootstrap': RUNTIME }, { Runtime: 'provided.al2023' }, { maxProcesses: 1 });
  const outcomes = await app.invokeAll([{ fail: 'for good' }, {}]);
  expect(outcomes).toMatchObject([{ error: { name: 'Refused' } }, { kind: 'returned' }]);
});

test('an error that a runtime reports as it starts fails the invocation', async () => {
  const properties = { Runtime: 'provided.al2023', Environment: { Variables: { BROKEN: 'yes' } } };
  await expect(appOf({ 'src/bootstrap': RUNTIME }, properties).invoke()).rejects.toThrow('no config');
});

describe('a command in the settings', () => {
  const Fn = samFunction({ PackageType: 'Image', Environment: { Variables: { STAGE: 'prod' } } });
  const run = (command: unknown) =>
    withSettings({ Fn: { command, directory: 'app', environment: { STAGE: 2 } } }, { 'app/main.js': RUNTIME }, { Fn });

  test('is a line for the shell, or a list that no shell reads', async () => {
    expect(await run('node main.js $STAGE').invoke()).toMatchObject({ stage: '2', args: ['2'] });
    expect(await run(['node', 'main.js', '$STAGE']).invoke()).toMatchObject({ args: ['$STAGE'] });
  });

  test('that does not exist fails the invocation', async () => {
    await expect(run(['no-such-program']).invoke()).rejects.toThrow('spawn no-such-program ENOENT');
  });

  test("runs a container worker with the container's variables and role", async () => {
    const Statement = [
      {
        Effect: 'Allow',
        Action: ['sqs:ReceiveMessage', 'sqs:DeleteMessage'],
        Resource: { 'Fn::GetAtt': ['Jobs', 'Arn'] },
      },
    ];
    const Role = {
      Type: 'AWS::IAM::Role',
      Properties: { Policies: [{ PolicyName: 'Poll', PolicyDocument: { Statement } }] },
    };
    const Task = {
      Type: 'AWS::ECS::TaskDefinition',
      Properties: {
        TaskRoleArn: { 'Fn::GetAtt': ['Role', 'Arn'] },
        ContainerDefinitions: [{ Name: 'app', Environment: [{ Name: 'QUEUE_URL', Value: { Ref: 'Jobs' } }] }],
      },
    };
    const worker = `const { SQS } = require(${JSON.stringify(require.resolve('@aws-sdk/client-sqs'))});
      const [sqs, QueueUrl] = [new SQS(), process.env.QUEUE_URL];
      sqs.receiveMessage({ QueueUrl }).then(async ({ Messages }) => {
        const status = await sqs.purgeQueue({ QueueUrl }).catch((error) => error.$metadata.httpStatusCode);
        console.log(Messages[0].Body, status);
      });`;
    const settings = { Task: { command: 'node --no-warnings worker.js' } };
    const app = withSettings(settings, { 'worker.js': worker }, { Jobs: QUEUE, Role, Task });
    app.queue('Jobs').send({ body: 'job' });
    await until(() => app.logs.length >= 2);
    expect(app.logs.slice(0, 2)).toEqual(['job 403', 'Its command ended (exit status 0). It starts again in 1 s.']);
  });
});
