/**
 * Whether the error comes from a failed `expect` of Jest or Vitest. In a user's code, that fails the test rather than
 * the message. An error of `node:assert` does not count, since handlers check their input with it.
 */
export function isFailedAssertion(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const isVitests = 'showDiff' in error || error.constructor?.name === 'JestExtendError';
  return 'matcherResult' in error || isVitests;
}
