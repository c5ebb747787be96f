import { compileFilterPolicy } from '../../src/aws/patterns';

test.each([
  [{ numeric: ['=', 1.5] }, 1.500001, true],
  [{ numeric: ['=', 1.5] }, 1.50001, false],
  [{ numeric: ['>', 0] }, 0.000001, false],
  [{ numeric: ['>', 0, '<=', 2] }, 2.000001, true],
  [{ 'anything-but': 3 }, 3.000001, false],
  [3, 3.000001, true],
])('SNS compares five digits after the point: %j against %d', (condition, price, expected) => {
  expect(compileFilterPolicy({ price: [condition] }, 'MessageBody')(JSON.stringify({ price }))).toBe(expected);
});
