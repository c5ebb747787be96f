import { runDrills } from '../../src/drills';
import { check } from '../../src/rules';
import { topologyOfStacks } from '../../src/template';

const NONE = { Ref: 'AWS::NoValue' };
const REDRIVE = { deadLetterTargetArn: { 'Fn::GetAtt': ['Parked', 'Arn'] }, maxReceiveCount: 25 };
const ONLY_LIVE = { 'Fn::If': ['IsLive', REDRIVE, NONE] };

function topologyWith(RedrivePolicy, parameters = {}) {
  const body = {
    Parameters: { Stage: { Type: 'String', Default: 'sandbox', AllowedValues: ['sandbox', 'prod'] } },
    Conditions: { IsLive: { 'Fn::Equals': [{ Ref: 'Stage' }, 'prod'] } },
    Resources: {
      Jobs: { Type: 'AWS::SQS::Queue', Properties: { RedrivePolicy } },
      Parked: { Type: 'AWS::SQS::Queue', Condition: 'IsLive' },
    },
  };
  return topologyOfStacks([{ name: 'app', document: { file: 'app.json', body, line: () => undefined } }], {
    parameters,
  });
}

test.each([
  ['only production has one', 'warning', ONLY_LIVE, {}],
  ['the environment without one is asked for', 'error', ONLY_LIVE, { Stage: 'sandbox' }],
  ['production has none either', 'error', { 'Fn::If': ['IsLive', NONE, NONE] }, {}],
])('a missing dead-letter queue, where %s, has the severity %s', (_, severity, policy, parameters) => {
  const topology = topologyWith(policy, parameters);
  expect(check(topology).findings.filter(({ rule, part }) => rule === 'no-dlq' && part.label === 'Jobs')).toMatchObject(
    [{ severity }],
  );
  expect(runDrills(topology, { drills: ['poison'] })).toMatchObject([{ verdict: 'fail', severity }]);
});
