/** Functions in Python, Go and Java, under `serve --handlers`. Run `npm run compile` first. */
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { LONG, ROOT, shell, useApp } from './user';
import { JAVA_CLIENT } from '../../src/runtimes/code';
import { appOf } from '../runtimes/project';
import { until } from '../runtimes/until';

const folder = useApp('handlers');

test(
  'an order passes through Python, Go and Java, and the error of each is shown',
  async () => {
    await Promise.all([
      shell(folder, 'python3 -m venv .venv && .venv/bin/pip install --quiet --no-compile boto3'),
      shell(join(folder, 'go'), 'go mod tidy'),
      shell(join(folder, 'java'), `mvn -B -q package dependency:get -Dartifact=${JAVA_CLIENT}`),
    ]);
    const args = [join(ROOT, 'bundle/cli.js'), 'serve', 'template.yaml', '--handlers', '--port', '0'];
    const serve = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, VIRTUAL_ENV: undefined } });
    let output = '';
    for (const stream of [serve.stdout, serve.stderr]) stream.on('data', (chunk) => (output += chunk));
    const linesOf = (label: string) => output.split(`Z  ${label}: `).length - 1;
    const threw = (label: string) => output.includes(`${label}: threw`);
    try {
      await until(() => output.includes('Ctrl+C') || serve.exitCode !== null);
      expect(output).not.toContain('Cannot run');
      const endpoint = /http:\/\/127\.0\.0\.1:\d+/.exec(output)![0];
      const sqs = new SQS({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'a', secretAccessKey: 'a' } });
      const order = (MessageBody: string) =>
        sqs.sendMessage({ QueueUrl: `${endpoint}/000000000000/orders`, MessageBody });

      await order('book');
      await until(() => threw('Intake') || (linesOf('Billing') > 0 && linesOf('Shipping') > 0));
      expect(output).toContain('Intake: INFO book costs 12');
      expect(output).toContain('Billing: billed from aws:sqs');
      expect(output).toContain('Shipping: shipped book');

      await order('piano');
      await until(() => threw('Billing') && threw('Shipping'));
      await order('moon');
      await until(() => threw('Intake'));
      expect(output).toContain('Billing: threw errorString: too dear');
      expect(output).toContain('Shipping: threw java.lang.IllegalStateException: too heavy');
      expect(output).toMatch(/Intake: threw KeyError: 'moon'\n.*shop\/intake\.py", line 14/);
    } finally {
      serve.kill();
    }
  },
  LONG,
);

describe('Python', () => {
  const python = (code: string, properties?: object) =>
    appOf({ 'src/index.py': code }, { Runtime: 'python3.13', ...properties });
  const handling = (line: string) => `import decimal, os, sys\ndef handler(event, context):\n    ${line}`;

  test('gets the event and the context, and may return decimals', async () => {
    const app = python(handling('return [event, context.function_version, decimal.Decimal("1.5")]'));
    expect(await app.invoke({ name: 'é' })).toEqual([{ name: 'é' }, '$LATEST', 1.5]);
  });

  test('logs warnings by default, and what it prints', async () => {
    const app = python(`import logging\n${handling('logging.info("no"); logging.warning("yes"); print("é")')}`);
    await app.invoke();
    expect(app.logs.sort()).toEqual(['yes', 'é']);
  });

  test.each([
    [handling('1 / 0'), 'ZeroDivisionError'],
    [handling('sys.exit(2)'), 'Runtime.ExitError'],
    [handling('return object()'), 'Runtime.MarshalError'],
    ['import not_installed', 'Runtime.ImportModuleError'],
    ['def handler(', 'Runtime.UserCodeSyntaxError'],
    ['other = 1', 'Runtime.HandlerNotFound'],
    ['import os; os.environ["UNSET"]', 'KeyError'],
  ])('%j fails with %s', async (code, name) => {
    await expect(python(code).invoke()).rejects.toMatchObject({ name });
  });

  test('times out', async () => {
    await expect(python(handling('while True: pass'), { Timeout: 1 }).invoke()).rejects.toThrow('timed out');
  });
});
