import { ACCOUNT, queueArn } from './support/account';
import { accountWith } from './support/world';
import { WAITING_QUEUE_TAG } from '../../src/aws/sqs/backoff';

const into = (name: string) => ({
  RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn(name), maxReceiveCount: 3 }),
});
const holding = (count: number) => ({ ApproximateNumberOfMessages: String(count) });
const STATE = {
  queues: {
    orders: { ...into('failed'), ...holding(9000) },
    refunds: into('failed'),
    failed: { ...holding(10), ApproximateNumberOfMessagesNotVisible: '2' },
    mail: into('mail-waiting'),
    'mail-waiting': { ...into('mail-parked'), ...holding(5000) },
    'mail-parked': holding(1200),
    'events-dlq': holding(3),
    plain: holding(70),
  },
  tags: { 'mail-waiting': { [WAITING_QUEUE_TAG.key]: WAITING_QUEUE_TAG.value } },
};

test('the fullest comes first, with its sources', async () => {
  const { stdout, stderr, exitCode } = await (await accountWith(STATE)).run('dlq', 'list');
  expect(stdout.split('\n')).toEqual([
    'Messages  Dead-letter queue  Sources',
    '   1,200  mail-parked        mail',
    '      12  failed             orders, refunds',
    '',
    'Messages  Named like one, but in no redrive policy of a queue',
    '       3  events-dlq',
    '',
    '2 dead-letter queues among 8 queues; 2 with messages.',
    '',
  ]);
  expect(stderr).toContain(`Account   ${ACCOUNT}\nRegion    us-east-1`);
  expect(exitCode).toBe(0);
});

test('a target that was deleted is listed as such', async () => {
  const { deadLetterQueues } = await (await accountWith({ queues: { orders: into('gone') } })).json('dlq', 'list');
  expect(deadLetterQueues).toEqual([{ name: 'gone', arn: null, exists: false, messages: null, sources: ['orders'] }]);
});

test('a queue that is denied is not checked, and the list is incomplete', async () => {
  const { json, account } = await accountWith(STATE);
  account.denies = ({ input }) => input.QueueUrl?.endsWith('/failed');
  const report = await json('dlq', 'list');
  expect(report.deadLetterQueues[0]).toMatchObject({ name: 'failed', exists: true, messages: null });
  expect(report).toMatchObject({ exitCode: 1, notChecked: [{ name: 'failed' }] });
  expect(report.stderr).toContain('the permission sqs:GetQueueAttributes is missing for failed');
});

test('without sqs:ListQueues nothing is listed', async () => {
  const { run, deny } = await accountWith(STATE);
  deny('sqs:ListQueues');
  expect(await run('dlq', 'list')).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('sqs:ListQueues'),
  });
});

test('many queues take one call each, a few at a time, through throttling', async () => {
  const pairs = Array.from({ length: 150 }, (_, index) => [
    [`work${index}`, into(`dead${index}`)],
    [`dead${index}`, holding(index)],
  ]);
  const { json, account, callsOf } = await accountWith({ queues: Object.fromEntries(pairs.flat()) }, 100);
  let throttled = 0;
  account.throttles = ({ permission }) => permission === 'sqs:GetQueueAttributes' && ++throttled <= 20;
  const { deadLetterQueues } = await json('dlq', 'list');
  expect(deadLetterQueues.map(({ messages }) => messages)).toEqual([...pairs.keys()].reverse());
  expect(callsOf('sqs:GetQueueAttributes')).toHaveLength(320);
  expect(account.mostAtOnce).toBeLessThanOrEqual(64);
});
