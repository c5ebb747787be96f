import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queueArn } from '../deployed/support/account';
import { queue } from '../deployed/support/templates';
import { accountWith, assemblyOf } from '../deployed/support/world';
import { folderOf } from '../template/support';

const page = readFileSync(join(__dirname, '../../docs/guides/diff.md'), 'utf8');
const keeping = (MessageRetentionPeriod) => ({ Resources: { Jobs: queue({ MessageRetentionPeriod }) } });
const FOUR_DAYS = keeping(345_600);
const ONE_DAY = keeping(86_400);

/** Runs a command of the page against a mock account. */
async function run(command, locate = (arg) => [arg]) {
  expect(page).toContain(`\nnpx cdk-safe-queues ${command}\n`);
  const account = await accountWith({
    stacks: { orders: { template: FOUR_DAYS }, billing: { template: FOUR_DAYS } },
    queues: { mail: { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn('parked') }) }, parked: {} },
  });
  return account.run(...command.replaceAll("'", '').split(' ').flatMap(locate));
}

test.each([
  ['check --deployed orders --deployed billing', 1, /cloudformation:billing/],
  ['drill --deployed orders', 1, /✗ Jobs: poison/],
  ['dlq list', 0, /parked +mail/],
])('%s reads the account', async (command, exitCode, output) => {
  expect(await run(command)).toMatchObject({ exitCode, stdout: expect.stringMatching(output) });
});

test('diff compares only the chosen stacks of an app', async () => {
  const app = assemblyOf({
    Orders: { template: ONE_DAY, stackName: 'orders', stage: 'Prod' },
    billing: { template: keeping(172_800) },
  });
  const { stdout, exitCode } = await run("diff --deployed --stack 'Prod/*'", (arg) =>
    arg === 'diff' ? [arg, app] : [arg],
  );
  expect(exitCode).toBe(1);
  expect(stdout).toContain('4 d → 1 d');
  expect(stdout).not.toContain('4 d → 2 d');
});

test('diff compares a template with the stack that is named', async () => {
  const folder = folderOf({ 'template.yaml': JSON.stringify(ONE_DAY) });
  const inFolder = (arg) => [arg === 'template.yaml' ? join(folder, arg) : arg];
  expect(await run('diff --deployed template.yaml --stack orders', inFolder)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('4 d → 1 d'),
  });
});
