import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRICES } from '../../src/aws/prices';
import { cli } from '../support/cli';

const read = (page: string) => readFileSync(join(__dirname, '..', '..', 'docs', page), 'utf8');
const blocks = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
const commands = (page: string) =>
  blocks(page, 'sh')
    .flatMap((block) => block.trim().split('\n'))
    .filter((command) => command.includes('orders.yaml'));

function run(command: string) {
  const args = command.replace(/ > .*/, '').split(' ').slice(2);
  return cli(...args.map((arg) => (arg.endsWith('.yaml') ? join(__dirname, 'reports', arg) : arg)));
}

describe.each([
  ['reference/cost.md', 0],
  ['guides/diff.md', 1],
])('%s', (page, exitCode) => {
  test.each(commands(page))('%s runs', async (command) => {
    expect(await run(command)).toEqual({ exitCode, stdout: expect.stringContaining('Orders'), stderr: '' });
  });
});

test.each(['reference/cost.md', 'guides/diff.md'])(
  '%s shows how the output of its first command begins',
  async (page) => {
    const [shown] = blocks(page, 'text');
    expect((await run(commands(page)[0])).stdout.slice(0, shown.length)).toBe(shown);
  },
);

test('cost.md lists every price, and marks those that are unconfirmed', () => {
  const rows = read('reference/cost.md').split('## Prices')[1].split('\n');
  for (const { dollars, confirmed } of Object.values(PRICES)) {
    const figures = rows
      .filter((row) => row.includes('**unconfirmed**') !== confirmed)
      .join()
      .match(/(?<=\$)\d+(\.\d+)?/g);
    expect(figures?.map(Number)).toContain(dollars);
  }
});
