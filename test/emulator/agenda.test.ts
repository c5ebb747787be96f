import fc from 'fast-check';
import { Agenda } from '../../src/emulator/agenda';

test('an agenda gives its live items in order, however they arrived', () => {
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ push: fc.integer({ min: -3, max: 10 }) }) },
    fc.record({ kill: fc.nat() }),
    fc.constant({ pop: true }),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 2500, maxLength: 3000 }), (steps) => {
      const agenda = new Agenda<{ key: number; live: boolean }>(
        (a, b) => a.key - b.key,
        (item) => item.live,
      );
      const live: { key: number; live: boolean }[] = [];
      let key = 0;
      for (const action of steps) {
        if ('push' in action) {
          live.push({ key: (key += action.push), live: true });
          agenda.push(live.at(-1)!);
        } else if ('kill' in action) {
          for (const item of live.splice(action.kill % live.length, 1)) item.live = false;
        } else {
          const item = agenda.pop();
          expect(item?.key ?? Infinity).toBe(Math.min(...live.map((other) => other.key)));
          if (item) live.splice(live.indexOf(item), 1);
        }
      }
      expect(agenda.toArray().map((item) => item.key)).toEqual(live.map((item) => item.key).sort((a, b) => a - b));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('the first few of many items that came out of order are the least of the live ones', () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.nat(), { minLength: 300, maxLength: 600 }),
      fc.integer({ min: 1, max: 12 }),
      (items, count) => {
        const isLive = (item: number) => item % 3 !== 0;
        const agenda = new Agenda<number>((a, b) => a - b, isLive);
        for (const item of items) agenda.push(item);
        const live = items.filter(isLive).sort((a, b) => a - b);
        expect(agenda.first(count)).toEqual(live.slice(0, count));
      },
    ),
    { seed: 16, numRuns: 50 },
  );
});
