import fc from 'fast-check';
import { perform } from '../../src/actions';
import { Emulator } from '../../src/emulator';
import { takeOver } from '../../src/emulator/take-over';
import { arnOf } from '../support/emulator';
import { topologyFrom } from '../support/topology';

const queue = (Properties: object) => ({ Type: 'AWS::SQS::Queue', Properties });

function resources({ fifo = false, VisibilityTimeout = 30 } = {}) {
  const name = (base: string) => (fifo ? { QueueName: `${base}.fifo`, FifoQueue: true } : { QueueName: base });
  return {
    Dead: queue(name('dead')),
    Work: queue({
      ...name('work'),
      VisibilityTimeout,
      RedrivePolicy: { deadLetterTargetArn: arnOf('Dead'), maxReceiveCount: 2 },
    }),
    DeadAlarm: {
      Type: 'AWS::CloudWatch::Alarm',
      Properties: {
        Namespace: 'AWS/SQS',
        MetricName: 'ApproximateNumberOfMessagesVisible',
        Dimensions: [{ Name: 'QueueName', Value: name('dead').QueueName }],
        Statistic: 'Maximum',
        Period: 60,
        EvaluationPeriods: 3,
        Threshold: 0,
        ComparisonOperator: 'GreaterThanThreshold',
        TreatMissingData: 'notBreaching',
      },
    },
  };
}

const CONSUMER = {
  Worker: { Type: 'AWS::Lambda::Function', Properties: { Role: 'arn:aws:iam::111111111111:role/outside' } },
  Mapping: {
    Type: 'AWS::Lambda::EventSourceMapping',
    Properties: { EventSourceArn: arnOf('Work'), FunctionName: { Ref: 'Worker' } },
  },
};

const start = (Resources: object) => new Emulator(topologyFrom({ Resources }));
const named = (emulator: Emulator, label: string) => [...emulator.queues.values()].find((q) => q.label === label)!;

function reload(previous: Emulator, Resources: object, prepare = (_next: Emulator) => {}) {
  const next = new Emulator(topologyFrom({ Resources }), { continues: previous });
  prepare(next);
  takeOver(next, previous);
  return next;
}

test.each([false, true])('a reload of the same templates changes nothing that a client can see (FIFO: %s)', (fifo) => {
  const step = fc.oneof(
    fc.record({ send: fc.nat(5), group: fc.nat(2), delay: fc.constantFrom(0, 0, 20) }),
    fc.record({ receive: fc.integer({ min: 1, max: 3 }) }),
    fc.record({ remove: fc.nat(5) }),
    fc.record({ wait: fc.constantFrom(1, 31, 200) }),
    fc.constant({ reload: true }),
  );
  const play = (steps, reloads: boolean) => {
    let emulator = start(resources({ fifo }));
    const handles: string[] = [];
    const seen: unknown[] = [];
    for (const each of steps) {
      const work = named(emulator, 'Work');
      if ('send' in each) {
        const ids = fifo ? { groupId: `g${each.group}`, deduplicationId: `d${each.send}` } : { delay: each.delay };
        work.send({ body: `m${each.send}`, ...ids });
      }
      if ('receive' in each) {
        // Which FIFO group comes first is open, so all that is ready is taken.
        const deliveries = work.receive({ max: fifo ? 100 : each.receive });
        deliveries.sort((a, b) => a.message.serial - b.message.serial);
        handles.push(...deliveries.map(({ receiptHandle }) => receiptHandle));
        seen.push(deliveries.map(({ message, receiveCount }) => [message.body, message.sentAt, receiveCount]));
      }
      if ('remove' in each && handles[each.remove]) {
        try {
          work.delete(handles[each.remove]);
        } catch (error) {
          seen.push((error as { code: string }).code);
        }
      }
      if ('wait' in each) emulator.clock.advance(each.wait);
      if ('reload' in each && reloads) emulator = reload(emulator, resources({ fifo }));
      const ledgers = ['Work', 'Dead'].map((label) => emulator.ledger.of(named(emulator, label)));
      const { visible, inFlight, delayed } = named(emulator, 'Work').store;
      const alarms = [...emulator.alarms.values()].map(({ state }) => state);
      seen.push({ ledgers, visible, inFlight, delayed, alarms });
    }
    return seen;
  };
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      expect(play(steps, true)).toEqual(play(steps, false));
    }),
    { seed: 15, numRuns: 150 },
  );
});

test('a message keeps its id, and the new settings hold', () => {
  const before = start(resources());
  const id = before.ids.uuid(named(before, 'Work').send({ body: 'one' }));
  const work = named(reload(before, resources({ VisibilityTimeout: 90 })), 'Work');
  const [delivery] = work.receive();
  expect([delivery.message.id, delivery.until]).toEqual([id, 90_000]);
});

test('a batch whose invocation the reload ends comes back at once, and has used up no receive', () => {
  const before = start({ ...resources(), ...CONSUMER });
  [...before.functions.values()][0].handle(() => {});
  named(before, 'Work').send({ body: 'one' });
  before.clock.advance(1);
  expect(named(before, 'Work').store.inFlight).toBe(1);
  const work = named(reload(before, { ...resources(), ...CONSUMER }), 'Work');
  expect(work.receive().map(({ receiveCount }) => receiveCount)).toEqual([1]);
});

test('an asynchronous event that waits for a retry reaches the new code', () => {
  const before = start({ ...resources(), ...CONSUMER });
  const [fn] = before.functions.values();
  fn.handle((invocation) => invocation.complete({ kind: 'threw', error: new Error('bug') }));
  fn.invokeAsync({ order: 1 }, { body: '' });
  before.clock.advance(1);
  const events: unknown[] = [];
  const after = reload(before, { ...resources(), ...CONSUMER }, ({ functions }) =>
    functions.get(fn.arn)!.handle((invocation) => events.push(invocation.event())),
  );
  after.clock.advance(1);
  expect(events).toEqual([{ order: 1 }]);
});

test('a queue that left the templates stays only if it holds messages', () => {
  const before = start({ ...resources(), Full: queue({}), Empty: queue({}) });
  named(before, 'Full').send({ body: 'one' });
  const after = reload(before, resources());
  expect([...after.queues.values()].map(({ label, size }) => `${label} ${size}`)).toEqual([
    'Dead 0',
    'Work 0',
    'Full 1',
  ]);
});

test('a topic and a subscription that the API made go on delivering', () => {
  const before = start(resources());
  const call = (emulator: Emulator, service: string, action: string, input: Record<string, unknown>) =>
    perform(emulator, { service, action, input }) as Record<string, string>;
  const Policy = JSON.stringify({
    Statement: [{ Effect: 'Allow', Principal: { Service: 'sns.amazonaws.com' }, Action: 'sqs:*', Resource: '*' }],
  });
  call(before, 'sqs', 'CreateQueue', { QueueName: 'probe', Attributes: { Policy } });
  const { TopicArn } = call(before, 'sns', 'CreateTopic', { Name: 'news' });
  call(before, 'sns', 'Subscribe', { TopicArn, Protocol: 'sqs', Endpoint: named(before, 'probe').arn });
  const after = reload(before, resources());
  call(after, 'sns', 'Publish', { TopicArn, Message: 'hello' });
  expect(named(after, 'probe').size).toBe(1);
});
