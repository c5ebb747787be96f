import fc from 'fast-check';
import { ROUND_ATTRIBUTE } from '../../../src/aws/sqs/backoff';
import { nextStep } from '../../../src/handlers/backoff/next-step';

const SETTINGS = { rounds: 3, initialDelaySeconds: 60, multiplier: 2, maxDelaySeconds: 3600, maximumMessageSize: 1024 };
const NOW = 1_900_000_000;
const text = (StringValue) => ({ DataType: 'String', StringValue });
const marked = (value) => ({ body: 'job', attributes: { [ROUND_ATTRIBUTE]: text(value) } });

test('on any schedule, each wait is between half and all of its bound, and the message ends parked as it began', () => {
  const schedules = fc.record({
    rounds: fc.integer({ min: 1, max: 12 }),
    initialDelaySeconds: fc.integer({ min: 1, max: 5000 }),
    multiplier: fc.constantFrom(1, 1.5, 2, 10),
    maxDelaySeconds: fc.integer({ min: 5000, max: 90_000 }),
  });
  fc.assert(
    fc.property(schedules, fc.double({ min: 0, max: 1, noNaN: true }), (schedule, random) => {
      const own = { tenant: text('north') };
      let [now, failedAt, returns, bound] = [NOW, NOW, 0, schedule.initialDelaySeconds];
      const decide = (attributes) => nextStep({ body: 'job', attributes }, { ...SETTINGS, ...schedule }, now, random);
      let step = decide(own);
      for (; step.to !== 'dead-letters'; step = decide(step.attributes)) {
        if (step.to === 'waiting') {
          expect(step.delay).toBeLessThanOrEqual(900);
          now += step.delay;
          continue;
        }
        expect(now - failedAt).toBeGreaterThanOrEqual(bound / 2);
        expect(now - failedAt).toBeLessThanOrEqual(Math.ceil(bound));
        expect(step.attributes).toEqual({ ...own, [ROUND_ATTRIBUTE]: text(String(++returns)) });
        [failedAt, bound] = [now, Math.min(bound * schedule.multiplier, schedule.maxDelaySeconds)];
      }
      expect([returns, step.attributes]).toEqual([schedule.rounds, own]);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test('a message is parked only when the count would take it over the size limit', () => {
  const room = 1024 - 'cdk-safe-queues.round'.length - 'String'.length - '1'.length;
  const stepFor = (size) => nextStep({ body: 'x'.repeat(size), attributes: {} }, SETTINGS, NOW, 0);
  expect(stepFor(room).to).toBe('waiting');
  expect(stepFor(room + 1)).toEqual({
    to: 'dead-letters',
    attributes: {},
    reason: 'it has no room for the round count',
  });
});

test.each([
  [9, 'waiting'],
  [10, 'dead-letters'],
])('SQS allows ten attributes, so a message with %i of its own goes to %s', (count, to) => {
  const attributes = Object.fromEntries(Array.from({ length: count }, (_, index) => [`a${index}`, text('x')]));
  expect(nextStep({ body: 'job', attributes }, SETTINGS, NOW, 0).to).toBe(to);
});

test.each(['-1', 'many', '1.5', '2@soon', '4'])('a round count of %s cannot keep a message circling', (value) => {
  expect(nextStep(marked(value), SETTINGS, NOW, 0)).toMatchObject({ to: 'dead-letters', attributes: {} });
});

test('a due time beyond maxDelay is brought back to it', () => {
  expect(nextStep(marked('1@9999999999'), SETTINGS, NOW, 0).attributes).toEqual(marked(`1@${NOW + 3600}`).attributes);
});
