import { Change } from '../../src/diff/change';
import { ranked } from '../../src/diff/ranking';

test('changes are ranked by effect and then by impact, which only the harmful ones have', () => {
  const changes = [
    { kind: 'added', effect: 'neutral' },
    { kind: 'setting', effect: 'better', impact: 'lost' },
    { kind: 'figure', effect: 'worse' },
    { kind: 'setting', effect: 'worse' },
    { kind: 'finding-new', effect: 'unsafe', impact: 'margin' },
  ] as Change[];
  expect(ranked(changes).map(({ effect, impact }) => [effect, impact])).toEqual([
    ['unsafe', 'margin'],
    ['worse', 'lost'],
    ['worse', 'margin'],
    ['better', undefined],
    ['neutral', undefined],
  ]);
});
