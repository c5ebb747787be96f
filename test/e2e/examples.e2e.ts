import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RegoEngine, TemplateContent, TemplateFile } from '@aws/cloudformation-validate';
import { exampleNames } from '../../scripts/support/examples';
import { assemblyOfExample } from '../support/examples';

/** CDK gives every Lambda function a `DependsOn` for its role, which both tools call redundant. */
const REDUNDANT_DEPENDENCY = 'W3005';

const engine = new RegoEngine();
afterAll(() => engine.free());

function templatesIn(assembly) {
  const templates = readdirSync(assembly)
    .filter((file) => file.endsWith('.template.json'))
    .map((file) => join(assembly, file));
  expect(templates).not.toEqual([]);
  return templates;
}

function validate(template) {
  const { diagnostics } = engine.validateTemplate(template);
  return diagnostics
    .filter(({ severity, ruleId }) => !['INFO', 'DEBUG'].includes(severity) && ruleId !== REDUNDANT_DEPENDENCY)
    .map(({ ruleId, message }) => `${ruleId}: ${message}`);
}

describe.each(exampleNames())('%s', (name) => {
  const assembly = assemblyOfExample(name);

  test('passes cfn-lint', () => {
    const args = ['--ignore-checks', REDUNDANT_DEPENDENCY, '--', ...templatesIn(assembly)];
    const { status, stdout, error } = spawnSync('cfn-lint', args, { encoding: 'utf8' });
    expect({ status, stdout: stdout?.trim(), error }).toEqual({ status: 0, stdout: '' });
  });

  test('passes the validation that CDK runs', () => {
    expect(templatesIn(assembly).flatMap((path) => validate(new TemplateFile(path)))).toEqual([]);
  });
});

test('that validation does refuse a queue that AWS would', () => {
  const Resources = { Orders: { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 50_000 } } };
  expect(validate(new TemplateContent(JSON.stringify({ Resources })))).not.toEqual([]);
});

test('npm start drills both versions of the invoice example, runs its handlers, and succeeds', () => {
  const { status, stdout } = spawnSync('npm', ['start'], { encoding: 'utf8' });
  expect(stdout).toMatch(
    /== Plain CDK[^]*drill examples.invoice-fan-out.plain[^]*== The same app with cdk-safe-queues/,
  );
  expect(stdout).toMatch(/down for 25 min +0 parked, no page +0 parked, paged after 1[0-5] min/);
  expect(stdout).toMatch(/with the real handlers ==[^]*0 skipped[^]*SendEmail.*\$12\.50 is due/);
  expect(status).toBe(0);
});
