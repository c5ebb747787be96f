import fc from 'fast-check';
import { History } from '../../src/control/history';
import { EmulatedQueue, World } from '../../src/emulator';

test('large bodies push the oldest stories out, and those are no longer called whole', () => {
  const world = new World();
  const queue = new EmulatedQueue(world, { arn: 'arn:aws:sqs:us-east-1:111111111111:orders' });
  const history = new History(world);
  world.listen((event) => history.record(event));
  const body = 'x'.repeat(1024 * 1024);
  const serials = Array.from({ length: 200 }, () => queue.send({ body }));
  expect(history.events.length).toBeLessThanOrEqual(64);
  expect(serials.filter((serial) => history.hasAllOf(serial))).toEqual(serials.slice(-history.events.length));
});

test('every id leads back to its serial', () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 300 }), (seed, count) => {
      const { ids } = new World({ seed });
      const serial = Array.from({ length: count }, () => ids.nextSerial()).pop()!;
      expect(ids.serialOf(ids.uuid(serial))).toBe(serial);
      expect(ids.serialOf(ids.uuid(serial + 1))).toBeUndefined();
    }),
    { seed: 15 },
  );
});
