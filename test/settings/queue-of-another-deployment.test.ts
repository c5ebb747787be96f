import { project } from '../repair/project';
import { cli } from '../support/cli';
import { ref, stackWith } from '../support/sound-stack';

const BY_STAGE = { 'Fn::Sub': 'jobs-${Stage}' };

function checked(name: string, QueueName: object, Stage: object = {}) {
  const { path } = project({
    'app.json': { Parameters: { Stage: { Type: 'String', ...Stage } }, ...stackWith({ 'Jobs.QueueName': QueueName }) },
    'settings.yaml': `paths: [app.json]\nqueues:\n  ${name}:\n    pageWithin: 20m\n`,
  });
  return cli('check', '--config', path('settings.yaml'));
}

test("a queue's name in production has its effect there, with no complaint", async () => {
  const { stdout, stderr, exitCode } = await checked('jobs-prod', BY_STAGE, {
    Default: 'dev',
    AllowedValues: ['dev', 'prod'],
  });

  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  expect(stdout).toContain('no alarm fires within 20 min');
});

test.each([BY_STAGE, { 'Fn::Join': ['-', ['jobs', ref('Stage')]] }, ref('Stage')])(
  'a name that %j may give in another deployment is only a warning',
  async (QueueName) => {
    expect(await checked('jobs-qa', QueueName)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('warning:'),
    });
  },
);

test('a name that no deployment can give is still misspelt', async () => {
  expect(await checked('Josb', BY_STAGE)).toMatchObject({ exitCode: 2 });
});
