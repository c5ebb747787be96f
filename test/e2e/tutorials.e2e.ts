/** Both tutorials, from the packed tarball in an empty folder. Run `npm run compile` first. */
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse } from 'yaml';
import { Reader } from './tutorial';
import { LONG, packInto, ROOT, useFolder } from './user';

const clone = useFolder();
beforeAll(() => packInto(clone), LONG);

/** Someone in an empty folder, whose global packages are their own. */
function useReader() {
  const prefix = useFolder();
  return new Reader(useFolder(), clone, {
    PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_audit: 'false',
    // Jest's mark changes how the CDK synthesizes.
    NODE_ENV: undefined,
    GIT_AUTHOR_NAME: 'Reader',
    GIT_AUTHOR_EMAIL: 'reader@example.com',
    GIT_COMMITTER_NAME: 'Reader',
    GIT_COMMITTER_EMAIL: 'reader@example.com',
  });
}

test('every tutorial is followed here', () => {
  expect(readdirSync(join(ROOT, 'docs/tutorials'))).toEqual(['cdk-app.md', 'sam-pipeline.md']);
});

describe('the CDK tutorial', () => {
  const reader = useReader();

  test('goes as the page says', () => reader.follow('cdk-app.md'), LONG);
});

describe('the SAM tutorial', () => {
  const reader = useReader();
  const pipeline = useReader();

  test('goes as the page says', () => reader.follow('sam-pipeline.md'), LONG);

  test('its workflow is valid, and passes in a checkout with another name', async () => {
    const path = '.github/workflows/queues.yml';
    await pipeline.type([`git clone "${reader.folder}" checkout`, 'cd checkout', `actionlint ${path}`]);

    const { steps } = parse(readFileSync(join(pipeline.folder, path), 'utf8')).jobs.queues;
    const commands = steps.flatMap(({ run }) => run ?? []);
    expect(commands).toHaveLength(3);
    await pipeline.type(commands);
  });
});
