import { project } from '../repair/project';
import { cli } from '../support/cli';
import { queue, stackWith } from '../support/sound-stack';

const inTurn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, severity]) => severity);

test.each([
  ['check', /^ *(error|warning) /gm],
  ['drill', /^ +[✗!] .*\((error|warning)\)$/gm],
])('%s lists every error before any warning', async (command, pattern) => {
  const bare = Array.from({ length: 12 }, (_, index) => [`Bare${index}`, queue()]);
  const faults = { 'Jobs.RedrivePolicy.maxReceiveCount': 2, JobsAge: undefined, ...Object.fromEntries(bare) };

  const { stdout } = await cli(command, project({ 'app.json': stackWith(faults) }).path());

  expect(inTurn(stdout, pattern).join(' ')).toMatch(/^(error )+(warning ?)+$/);
});
