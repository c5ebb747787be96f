import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ROOT = join(__dirname, '../..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));
const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
const withoutCode = (text: string) => text.replace(/^```[^]*?^```/gm, '');

const docs = filesIn('docs').filter((file) => file.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...docs];
const testedFiles = ['src', 'test', 'examples']
  .flatMap(filesIn)
  .filter((file) => /\.(ts|m?js|py|ya?ml|jsonl?)$/.test(file) && !file.includes('cdk.out'))
  .map((file) => `\n${linesOf(read(file)).join('\n')}\n`);

function isExcerpt(snippet: string) {
  const lines = linesOf(snippet);
  const imports = lines.filter((line) => /^(import|from) /.test(line));
  const code = lines.filter((line) => !imports.includes(line)).join('\n');
  return testedFiles.some(
    (file) => file.includes(`\n${code}\n`) && imports.every((line) => importsAtLeast(file, line)),
  );
}

function importsAtLeast(file: string, wanted: string) {
  const words = (line: string): string[] => line.match(/[\w@/.-]+/g) ?? [];
  return file.split('\n').some((line) => words(wanted).every((word) => words(line).includes(word)));
}

function anchorsOf(page: string) {
  return [...withoutCode(read(page)).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

// test/e2e/tutorials.e2e.ts runs the tutorials' snippets from the pages themselves.
describe.each(pages.filter((page) => dirname(page) !== join('docs', 'tutorials')))('%s', (page) => {
  test('every snippet is an excerpt of a file that the tests compile or run', () => {
    const snippets = [...read(page).matchAll(/^```(?:ts|js|python|yaml|json)\n([^]*?)^```/gm)].map(([, code]) => code);
    expect(snippets.filter((snippet) => !isExcerpt(snippet))).toEqual([]);
  });
});

describe.each(pages)('%s', (page) => {
  test('every link leads to a file, and to a heading if it names one', () => {
    const links = [...withoutCode(read(page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test('the README lists every page', () => {
  expect(docs.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
