import { project } from '../repair/project';
import { cli } from '../support/cli';
import { ref, stackWith } from '../support/sound-stack';

const withDelay = (delay: number) => ({
  Parameters: { Pace: { Type: 'String' } },
  Conditions: { IsSlow: { 'Fn::Equals': [ref('Pace'), 'slow'] } },
  ...stackWith({ 'Jobs.Tags': [{ Key: 'delay', Value: { 'Fn::If': ['IsSlow', delay, 0] } }] }),
});

test('a branch of a condition that is left open is called by the name of the condition', async () => {
  const { path } = project({ 'old.json': withDelay(5), 'new.json': withDelay(9) });

  expect((await cli('diff', path('old.json'), path('new.json'), '--no-drills')).stdout).toMatch(/if IsSlow\b/);
});
