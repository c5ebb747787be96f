import { retryDelays } from '../../src/aws/sns/retry-policy';

test('by default there are three retries, 20 s apart', () => {
  expect(retryDelays({})).toEqual([20, 20, 20]);
});

test('the four phases follow each other, within the total', () => {
  const phases = { numNoDelayRetries: 1, numMinDelayRetries: 2, numMaxDelayRetries: 1 };
  const policy = { ...phases, numRetries: 7, minDelayTarget: 10, maxDelayTarget: 30 };
  expect(retryDelays(policy)).toEqual([0, 10, 10, 10, 20, 30, 30]);
  expect(retryDelays({ ...policy, numRetries: 0 })).toEqual([]);
});

test('no policy gives more than 100 retries', () => {
  expect(retryDelays({ numRetries: 1e9, numMaxDelayRetries: -1, minDelayTarget: {} })).toHaveLength(100);
});
