import { InputError } from '../../../src/aws/errors';
import { CallError, isDeniedCall } from '../../../src/dlq/sqs/call-error';

const failure = (name: string, httpStatusCode = 400) =>
  new CallError('ReceiveMessage', 'orders-dlq', { name, message: 'Refused.', $metadata: { httpStatusCode } });

test.each(['ExpiredToken', 'InvalidClientTokenId', 'SignatureDoesNotMatch', 'InvalidSecurity'])(
  '%s asks the user to sign in again',
  (name) => expect(failure(name).message).toMatch(new RegExp(`No usable AWS credentials \\(${name}.*Sign in again`)),
);

test('a reply that is not JSON is blamed on the endpoint', () => {
  expect(failure('SyntaxError', 502).message).toContain('a reply that is not from SQS (HTTP 502)');
});

test('only a refusal of access counts as a denial, which a command may go on without', () => {
  const errors = [failure('AccessDenied', 403), failure('InternalFailure', 500), new InputError('AccessDenied')];
  expect(errors.map(isDeniedCall)).toEqual([true, false, false]);
});
