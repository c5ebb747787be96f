import {
  escapeMarkdown,
  markdownItem,
  markdownTable,
  withinBudget,
  markdownWithCode,
} from '../../../src/report/formats/markdown';

test.each([
  ['a|b', 'a\\|b'],
  ['<img src=x>', '\\<img src=x\\>'],
  ['![x](y) **z** `c` ~~s~~ $m$', '!\\[x\\](y) \\*\\*z\\*\\* \\`c\\` \\~\\~s\\~\\~ \\$m\\$'],
  ['_a_ snake_case', '\\_a\\_ snake_case'],
  ['&lt;', '\\&lt;'],
  ['one\n# two', 'one\\\\n# two'],
  ['@team #12 :tada:', '@&#8288;team #&#8288;12 :&#8288;tada:'],
  ['https://example.com www.example.com', 'https:&#8288;//example.com www.&#8288;example.com'],
])('%j stays text', (text, markdown) => {
  expect(escapeMarkdown(text)).toBe(markdown);
});

test.each([
  ['# a', '- \\# a'],
  ['1. a', '- 1\\. a'],
  ['- a', '- \\- a'],
  ['     code', '- code'],
])('%j opens no block in a list', (text, markdown) => {
  expect(markdownItem(text)).toBe(markdown);
});

test('numeric columns are aligned right', () => {
  expect(markdownTable(['a', 'b'], [['x', '1']], 1)).toBe('| a | b |\n| --- | --: |\n| x | 1 |');
});

test('what does not fit is counted', () => {
  expect(withinBudget(['aaa', 'bbb', 'ccc', ''], 9)).toBe('aaa\nbbb\n\n… and 2 more; `--format json` lists them all.');
});

test('code in advice stays code, and the text around it is escaped', () => {
  expect(markdownWithCode('On <b>, set `actions: [a]` or `')).toBe('On \\<b\\>, set `actions: [a]` or \\`');
});
