import fc from 'fast-check';
import { like, likeAnyOf } from '../../../src/aws/iam/policy-matching';
import { or, placeholder, STAND_IN_ACCOUNT } from '../../../src/aws/unknown';

test('passing over patterns by their endings gives the answer of matching each one', () => {
  const accounts = [STAND_IN_ACCOUNT, '111122223333'];
  const pieces = ['jobs', '-', 's', '1', ':', '*', '?', '${aws:username}', placeholder('Env'), ...accounts];
  const starts = ['', 'arn:aws:s3:::', ...accounts.map((account) => `arn:aws:sqs:eu-west-1:${account}:`)];
  const arns = fc
    .tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...pieces), { maxLength: 3 }))
    .map(([start, name]) => start + name.join(''));
  const answers = new Set();
  fc.assert(
    fc.property(fc.array(arns, { maxLength: 4 }), arns, (patterns, text) => {
      const expected = or(...patterns.map((pattern) => like(pattern, text)));
      answers.add(typeof expected === 'boolean' ? expected : 'unknown');
      expect(likeAnyOf(text)(patterns)).toEqual(expected);
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(answers).toEqual(new Set([true, false, 'unknown']));
});
