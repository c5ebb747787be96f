import { incident } from '../support/emulator';
import { deny, Fault } from '../support/proxy';
import { numbered, sorted } from '../support/queues';

const overstateMoved: Fault = async ({ forward }) => {
  const reply = await forward();
  for (const task of reply.body.Results ?? []) task.ApproximateNumberOfMessagesMoved += 11;
  return reply;
};

test.concurrent('a plain replay is left to a move task, with its destination and rate', async () => {
  const { dlq, queue, run, calls } = await incident(numbered(30));
  const other = await queue();
  expect(await run('replay', dlq.name, '--to', other.name, '--any-source', '--rate', '200', '--yes')).toMatchObject({
    exitCode: 0,
    stdout: 'Replayed 30 messages by move task.\n',
  });
  expect(calls('StartMessageMoveTask').map(({ input }) => input)).toEqual([
    { SourceArn: dlq.arn, DestinationArn: other.arn, MaxNumberOfMessagesPerSecond: 200 },
  ]);
  expect(calls('SendMessageBatch')).toEqual([]);
  expect(sorted(await other.takeBodies())).toEqual(sorted(numbered(30)));
});

test.concurrent('a dry run names the move task that a replay would use, and starts none', async () => {
  const { work, dlq, run, calls } = await incident(['a']);
  expect((await run('replay', work.name, '--dry-run')).stderr).toMatch(/Method +an SQS move task/);
  expect([calls('StartMessageMoveTask'), await dlq.counts()]).toEqual([[], { visible: 1, hidden: 0 }]);
});

test.concurrent('a rate above what a move task allows does without one', async () => {
  const { work, run, calls } = await incident(['a']);
  await run('replay', work.name, '--rate', '501', '--yes');
  expect([calls('StartMessageMoveTask'), await work.takeBodies()]).toEqual([[], ['a']]);
});

test.concurrent.each(['StartMessageMoveTask', 'ListMessageMoveTasks'])(
  'without sqs:%s the replay names it, and sends and deletes',
  async (action) => {
    const { work, run, proxy } = await incident(['a']);
    proxy.fault = deny(action);
    expect(await run('replay', work.name, '--yes')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining(`Missing permission sqs:${action}`),
    });
    expect(await work.takeBodies()).toEqual(['a']);
  },
);

test.concurrent(
  'a second run follows the task that the first left running, and a different replay is refused',
  async () => {
    const { work, dlq, sqs, run, calls } = await incident(numbered(20));
    await sqs.startMessageMoveTask({ SourceArn: dlq.arn, MaxNumberOfMessagesPerSecond: 5 });
    const filtered = await run('replay', dlq.name, '--contains', 'm', '--yes');
    const same = await run('replay', dlq.name, '--yes');
    expect(same).toMatchObject({ exitCode: 0, stdout: 'Replayed 20 messages by move task.\n' });
    expect(filtered).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('cancel-message-move-task') });
    expect([calls('StartMessageMoveTask'), await work.counts()]).toEqual([[], { visible: 20, hidden: 0 }]);
  },
);

test.concurrent.each(['4', '500'])(
  'a task at %s a second whose start was not acknowledged is followed, not started twice',
  async (rate) => {
    const { work, run, proxy, calls } = await incident(numbered(10));
    proxy.fault = ({ action, forward }) =>
      action === 'StartMessageMoveTask' ? forward().then(() => 'drop' as const) : undefined;
    expect(await run('replay', work.name, '--rate', rate, '--yes')).toMatchObject({
      exitCode: 0,
      stdout: 'Replayed 10 messages by move task.\n',
    });
    expect([calls('StartMessageMoveTask').length, await work.counts()]).toEqual([1, { visible: 10, hidden: 0 }]);
  },
);

test.concurrent('a task that has moved more than was there is cancelled', async () => {
  const { work, run, proxy, calls } = await incident(numbered(10));
  proxy.fault = overstateMoved;
  await run('replay', work.name, '--rate', '1', '--yes');
  expect(calls('CancelMessageMoveTask')).toHaveLength(1);
  expect(await work.counts()).toEqual({ visible: 10, hidden: 0 });
});

test.concurrent('what fails again after a move task is left, though our clock is ahead', async () => {
  const { work, dlq, run, proxy } = await incident(numbered(10), { secondsAfter: 1 });
  proxy.fault = async ({ action }) => {
    if (action === 'ReceiveMessage') await work.failAll();
  };
  expect((await run('replay', work.name, '--yes')).stdout).toMatch(
    /^Replayed 10 messages by move task.\nLeft 10 messages that failed again/,
  );
  expect(await dlq.counts()).toEqual({ visible: 10, hidden: 0 });
});

test.concurrent('when someone else cancels the task, the rest stay where they are', async () => {
  const { work, sqs, run, proxy, calls } = await incident(numbered(50));
  proxy.fault = async ({ action, forward }) => {
    const reply = await forward();
    if (action === 'StartMessageMoveTask') await sqs.cancelMessageMoveTask({ TaskHandle: reply.body.TaskHandle });
    return reply;
  };
  expect((await run('replay', work.name, '--rate', '1', '--yes')).stderr).toContain('Someone else cancelled');
  expect(calls('ReceiveMessage')).toEqual([]);
});

test.concurrent('a task that goes as planned is left to finish', async () => {
  const { work, run, calls } = await incident(numbered(3));
  const { stdout } = await run('replay', work.name, '--rate', '1', '--yes');
  expect([stdout, calls('CancelMessageMoveTask')]).toEqual(['Replayed 3 messages by move task.\n', []]);
});

test.concurrent('what a failed task has left is sent, even if it seems newer than the task', async () => {
  const { work, dlq, clock, run, proxy, calls } = await incident(numbered(15));
  const failed = {
    Status: 'FAILED',
    FailureReason: 'AWS.SimpleQueueService.NonExistentQueue',
    ApproximateNumberOfMessagesMoved: 0,
    ApproximateNumberOfMessagesToMove: 5,
    StartedTimestamp: 1,
  };
  await dlq.receive(1);
  proxy.fault = ({ action }) => {
    if (action === 'StartMessageMoveTask') {
      clock.advance(2); // The ten that were in flight return.
      return { status: 200, body: {} };
    }
    const isListed = action === 'ListMessageMoveTasks' && calls('StartMessageMoveTask').length > 0;
    return isListed ? { status: 200, body: { Results: [failed] } } : undefined;
  };
  expect(await run('replay', work.name, '--yes')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`The move task failed (${failed.FailureReason})`),
  });
  expect(sorted(await work.takeBodies())).toEqual(sorted(numbered(15)));
});

test.concurrent('when a running task cannot be cancelled, the replay stops and says that it may go on', async () => {
  const { work, run, proxy, calls } = await incident(numbered(10));
  proxy.fault = (call) => deny('CancelMessageMoveTask')(call) || overstateMoved(call);
  expect((await run('replay', work.name, '--rate', '1', '--yes')).stderr).toMatch(
    /Missing permission sqs:CancelMessageMoveTask[^]*may still be running/,
  );
  expect(calls('ReceiveMessage')).toEqual([]);
});

test.concurrent('a task that has ended does not stand in the way of the next replay', async () => {
  const { work, run } = await incident(['a']);
  await run('replay', work.name, '--yes');
  await work.failAll();
  expect((await run('replay', work.name, '--contains', 'a', '--yes')).exitCode).toBe(0);
  expect(await work.takeBodies()).toEqual(['a']);
});
