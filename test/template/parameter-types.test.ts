/** CloudFormation takes any type between the brackets of a list or an SSM value, as cfn-lint's E2002 does. */
import { topologyFrom } from '../support/topology';

const withType = (type: string) => `Parameters: { Delays: { Type: '${type}', Default: '5,9' } }
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { DelaySeconds: !Select [1, !Ref Delays] } } }`;

test.each(['List<number>', 'List<string>'])('a parameter of the type %s is read as a list', (type) => {
  expect(topologyFrom(withType(type)).all('queue')).toMatchObject([{ delay: 9 }]);
});

test('a list in the wrong case is refused', () => {
  expect(() => topologyFrom(withType('list<String>'))).toThrow('Write List<String>.');
});
