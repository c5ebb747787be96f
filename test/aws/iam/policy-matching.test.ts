import fc from 'fast-check';
import { parsePolicy } from '../../../src/aws/iam/policy';
import { evaluatePolicy } from '../../../src/aws/iam/policy-evaluation';
import { anyPatternFits, equals, like } from '../../../src/aws/iam/policy-matching';
import { or, placeholder, STAND_IN_ACCOUNT } from '../../../src/aws/unknown';

test.each([like, equals])(
  'passing over patterns by their endings gives the answer of trying each with %p',
  (compare) => {
    const accounts = [STAND_IN_ACCOUNT, '111122223333'];
    const pieces = ['jobs', '-', 's', '1', ':', '*', '?', '${aws:username}', placeholder('Env'), ...accounts];
    const starts = ['', 'arn:aws:s3:::', ...accounts.map((account) => `arn:aws:sqs:eu-west-1:${account}:`)];
    const arns = fc
      .tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...pieces), { maxLength: 3 }))
      .map(([start, name]) => start + name.join(''));
    const answers = new Set();
    fc.assert(
      fc.property(fc.array(arns, { maxLength: 4 }), arns, (patterns, text) => {
        const expected = or(...patterns.map((pattern) => compare(pattern, text)));
        answers.add(typeof expected === 'boolean' ? expected : 'unknown');
        expect(anyPatternFits(compare, text)(patterns)).toEqual(expected);
      }),
      { seed: 1, numRuns: 2000 },
    );
    expect(answers).toEqual(new Set([true, false, 'unknown']));
  },
);

test('passing over the ARNs of roles gives the answer of comparing every principal with the account', () => {
  const accounts = [STAND_IN_ACCOUNT, '111122223333', placeholder('Account')];
  const arns = accounts.flatMap((account) =>
    ['root', 'role/reader', placeholder('Name')].map((name) => `arn:aws:iam::${account}:${name}`),
  );
  for (const account of accounts) {
    for (const name of [...accounts, ...arns]) {
      const policy = parsePolicy({ Statement: { Effect: 'Allow', Action: '*', Principal: { AWS: name } } });
      const principal = { arn: `arn:aws:iam::${account}:role/worker`, account };
      const { delegates } = evaluatePolicy(policy, { principal, action: 'kms:Decrypt', resource: 'key', context: {} });
      expect(delegates).toEqual(equals(name.replace(/^arn:aws:iam::(.*):root$/, '$1'), account));
    }
  }
});
