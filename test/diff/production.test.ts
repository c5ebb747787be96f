import { DAY, handler, queue, watchedQueue } from './stacks';
import { Unknown } from '../../src/aws/unknown';
import { diff } from '../../src/diff';
import { topologyOf } from '../../src/template';

const STAGE = { Stage: { Type: 'String', Default: 'dev' } };
const IS_PRODUCTION = { IsProduction: { 'Fn::Equals': [{ Ref: 'Stage' }, 'prod'] } };
const inProduction = (live, otherwise) => ({ 'Fn::If': ['IsProduction', live, otherwise] });
const named = { QueueName: { 'Fn::Sub': '${Stage}-orders' } };

function staged(Resources, { Conditions = IS_PRODUCTION as object, parameters = {} } = {}) {
  return topologyOf([{ name: 'Shop', template: { Parameters: STAGE, Conditions, Resources } }], { parameters });
}

const told = (before, after, drills: false | object = false) =>
  diff(before, after, { drills }).changes.map(({ effect, message }) => `${effect}: ${message}`);

test('a cut in retention that only production has is unsafe', () => {
  const withDays = (days) => staged({ Orders: queue({ MessageRetentionPeriod: inProduction(days * DAY, 4 * DAY) }) });

  expect(told(withDays(14), withDays(7))).toEqual([
    expect.stringMatching(/^unsafe: MessageRetentionPeriod of Orders: 14 d → 7 d.* This holds with Stage=prod\.$/),
  ]);
});

test('the loss of a queue that only production has is unsafe', () => {
  const before = staged({ Orders: queue(), Audit: queue({}, { Condition: 'IsProduction' }) });

  expect(told(before, staged({ Orders: queue() }))).toContainEqual(
    expect.stringMatching(/^unsafe: Audit is deleted.* This holds with Stage=prod\.$/),
  );
});

test('where production cannot be resolved, each queue is listed as not compared', () => {
  const side = staged({ Orders: queue() });
  const topology = new Unknown({ kind: 'production-unreadable', problem: 'a cycle' });
  jest.spyOn(side, 'production').mockReturnValue({ valuesByStack: new Map(), topology });

  expect(diff(side, side, { drills: false }).notCompared).toMatchObject([
    { part: { label: 'Orders' }, cause: { kind: 'production-unreadable' } },
  ]);
});

test('a change that both environments have is told once', () => {
  const after = staged({ Orders: queue({ QueueName: { 'Fn::Sub': '${Stage}-sales' } }) });

  expect(told(staged({ Orders: queue(named) }), after)).toEqual([expect.stringMatching(/^unsafe: Orders is replaced/)]);
});

test('the first condition on production does not seem to rename a queue', () => {
  const before = staged({ Orders: queue(named) }, { Conditions: {} });
  const after = staged({ Orders: queue({ ...named, MessageRetentionPeriod: inProduction(5 * DAY, 4 * DAY) }) });

  expect(told(before, after)).toEqual([
    'neutral: MessageRetentionPeriod of Orders: 4 d → 5 d. This holds with Stage=prod.',
  ]);
  expect(told(after, before)).toEqual([expect.stringMatching(/^unsafe: MessageRetentionPeriod of Orders: 5 d → 4 d/)]);
});

test('a value that is given for one side is compared with the default of the other', () => {
  const resources = { Orders: queue(named) };

  expect(told(staged(resources), staged(resources, { parameters: { Stage: 'dev' } }))).toEqual([]);
});

describe('a drill that now fails', () => {
  const sound = watchedQueue('Orders');
  const withAlarmIf = (Condition) =>
    staged(
      { ...sound, OrdersDeadAlarm: { ...sound.OrdersDeadAlarm, Condition } },
      { Conditions: { ...IS_PRODUCTION, IsOther: { 'Fn::Not': [{ Condition: 'IsProduction' }] } } },
    );

  test('in production alone is unsafe', () => {
    expect(told(staged(sound), withAlarmIf('IsOther'), {})).toContainEqual(
      expect.stringMatching(/^unsafe: Orders now fails the poison drill.* This holds with Stage=prod\.$/),
    );
  });

  test('outside production alone is only worse', () => {
    const after = staged({ ...sound, Handler: handler({ ReservedConcurrentExecutions: inProduction(1000, 0) }) });

    const failures = told(staged(sound), after, {}).filter((line) => line.includes('now fails'));

    expect(failures).toEqual([expect.stringMatching(/^worse: .* It is not found with Stage=prod\.$/)]);
  });
});
