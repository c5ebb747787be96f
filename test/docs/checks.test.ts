import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { CodePipeline, CodePipelineSource, ShellStep } from 'aws-cdk-lib/pipelines';
import { SafeQueueChecks } from 'cdk-safe-queues';
import 'cdk-safe-queues/testing';
import { parse } from 'yaml';
import { ruleReference } from '../../src/report/findings/rule-pages';
import { cli } from '../support/cli';

const read = (path) => readFileSync(join(__dirname, path), 'utf8');
const blocks = (language) =>
  [...read('../../docs/guides/checks.md').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(
    ([, text]) => text,
  );
const folder = mkdtempSync(join(tmpdir(), 'checks-'));
const PATHS = {
  'template.yaml': join(__dirname, 'checks/template.yaml'),
  'queue-baseline.json': join(folder, 'queue-baseline.json'),
};
const run = (command) =>
  cli(
    ...command
      .replace(/ > .*/, '')
      .split(' ')
      .slice(2)
      .map((arg) => PATHS[arg] ?? arg),
  );

afterAll(() => {
  rmSync(folder, { recursive: true });
  jest.restoreAllMocks();
});

test('the rule reference is what the rules generate; if not, run npx tsx scripts/rule-reference.ts', () => {
  expect(read('../../docs/reference/rules.md')).toBe(ruleReference());
});

test('the commands fail, then pass with a baseline, and the first prints what the page shows', async () => {
  const results = [];
  for (const command of blocks('sh').flatMap((block) => block.trim().split('\n'))) results.push(await run(command));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 0, 0]);
  expect(results[0].stdout.replace(PATHS['template.yaml'], 'template.yaml')).toBe(blocks('text')[0]);
});

test("the workflow's command writes SARIF", async () => {
  const step = parse(read('checks/workflow.yaml')).jobs.queues.steps.find((each) => each.run?.includes('check'));
  expect(JSON.parse((await run(step.run)).stdout).runs[0].results[0].ruleId).toBe('visibility-below-timeout');
});

test('what is acknowledged in CDK is waived in the pack, in Jest and on the command line', async () => {
  for (const stream of ['log', 'error'] as const) jest.spyOn(console, stream).mockImplementation(() => {});
  const app = new App();
  const stack = new Stack(app, 'Beats');
  const queue = new Queue(stack, 'Beats', { enforceSSL: true });
  SafeQueueChecks.addTo(app);
  SafeQueueChecks.acknowledge(queue, 'SafeQueues-no-dlq', 'Each message is a heartbeat');
  for (const rule of ['no-age-alarm', 'queue-not-retained']) {
    SafeQueueChecks.acknowledge(stack, `SafeQueues-${rule}`, 'Disposable');
  }
  expect(stack).toPassQueueChecks({ failOn: 'warning' });
  expect(await cli('check', app.outdir, '--fail-on', 'warning')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('3 waived'),
  });
});

test('the pipeline runs the check in its synth step', () => {
  const stack = new Stack(new App(), 'Delivery');
  const source = CodePipelineSource.connection('example/shop', 'main', {
    connectionArn: 'arn:aws:codeconnections:eu-west-1:111122223333:connection/1',
  });
  const synth = new ShellStep('Synth', {
    input: source,
    commands: ['npm ci', 'npx cdk synth', 'npx cdk-safe-queues check cdk.out'],
  });
  const pipeline = new CodePipeline(stack, 'Pipeline', { synth });
  pipeline.buildPipeline();
  expect(
    JSON.stringify(stack.resolve((pipeline.synthProject.node.defaultChild as { source?: unknown }).source)),
  ).toContain('cdk-safe-queues check');
});
