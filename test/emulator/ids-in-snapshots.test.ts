/** A snapshot tool replaces each id wherever its text occurs, so no id may hold another. */
import { sequenceNumber } from '../../src/emulator/ids';
import { newQueue } from '../actions/clients';

test('no receipt handle is part of another', async () => {
  const { emulator, receive } = await newQueue();
  [...emulator.queues.values()][0].send({ body: 'x' });
  const handles: string[] = [];
  while (handles.length < 12) handles.push((await receive({ VisibilityTimeout: 0 }))[0].ReceiptHandle!);
  for (const handle of handles) expect(handles.filter((other) => other.includes(handle))).toEqual([handle]);
});

test("sequence numbers have twenty digits, grow, and hold no stand-in for an account's id", () => {
  const numbers = [1, 9, 10, 1000, 2 ** 32].map(sequenceNumber);
  expect([...numbers].sort()).toEqual(numbers);
  for (const number of numbers) expect(number).toMatch(/^(?!.*(0{12}|1{12}|123456789012))\d{20}$/);
});
