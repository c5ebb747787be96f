import { project } from '../repair/project';
import { cli } from '../support/cli';
import { ref, stackWith } from '../support/sound-stack';

const secret = { Type: 'String', NoEcho: true };
const GIVEN = ['Address=hush@example.com', 'Name=hush-jobs', 'Key=hush-key'].flatMap((pair) => ['--parameter', pair]);

function templateWith(...changes) {
  const named = {
    'Jobs.QueueName': ref('Name'),
    'OnCall.Subscription': [{ Protocol: 'email', Endpoint: ref('Address') }],
  };
  const Parameters = { Address: secret, Name: secret, Key: secret };
  return project({ 'app.json': { Parameters, ...stackWith(named, ...changes) } }).path();
}

test.each(['text', 'json', 'markdown', 'html'])('drill shows no NoEcho value as %s', async (format) => {
  const { stdout } = await cli('drill', templateWith(), ...GIVEN, '--drill', 'poison', '--format', format);

  expect(stdout).toContain('ParkedDepth told');
  expect(stdout).not.toContain('hush');
});

test.each(['text', 'json', 'sarif', 'junit'])('check shows no NoEcho value as %s', async (format) => {
  const faults = { 'Jobs.KmsMasterKeyId': ref('Key'), 'Parked.QueueName': { 'Fn::Sub': '${Name} parked' } };

  const { stdout } = await cli('check', templateWith(faults), ...GIVEN, '--format', format);

  expect(stdout).toContain('****');
  expect(stdout).not.toContain('hush');
});

test('a value of three characters is masked too', async () => {
  const [before, after] = [
    templateWith(),
    templateWith({ 'Jobs.QueueName': 'jobs', 'Jobs.KmsMasterKeyId': ref('Key') }),
  ];
  const given = ['Name=zq7', 'Key=zq('].flatMap((pair) => ['--parameter', pair]);

  for (const { stdout } of [await cli('diff', before, after, ...given), await cli('check', after, ...given)]) {
    expect(stdout).toContain('****');
    expect(stdout).not.toContain('zq');
  }
});
