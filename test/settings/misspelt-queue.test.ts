import { project } from '../repair/project';
import { cli } from '../support/cli';
import { queue, stackWith } from '../support/sound-stack';

const SETTINGS = 'paths: [app.json]\nqueues:\n  Josb:\n    pageWithin: 5m\n';

async function checked(template: object, ...names: string[]) {
  const { path } = project({ 'app.json': template, 'settings.yaml': SETTINGS });
  return cli('check', ...names.map((name) => path(name)), '--config', path('settings.yaml'));
}

test('a misspelt queue stops a run of the whole project, which would pass without its objective', async () => {
  expect(await checked(stackWith())).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('mean Jobs?') });
});

test('it is a warning where the queue may be in what was not read, or in another deployment', async () => {
  const conditional = {
    Conditions: { Never: { 'Fn::Equals': ['a', 'b'] } },
    ...stackWith({ Josb: { ...queue(), Condition: 'Never' } }),
  };
  const withModule = stackWith({ More: { Type: 'Acme::Queues::Pair::MODULE' } });

  for (const result of [
    await checked(stackWith(), 'app.json'),
    await checked(conditional),
    await checked(withModule),
  ]) {
    expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('warning:') });
  }
});
