import fc from 'fast-check';
import { dump } from 'js-yaml';
import { parse } from 'yaml';
import { onlyGains } from './project';
import { Draft } from '../../src/repair/draft';
import { TemplateText } from '../../src/repair/text/template-text';

const QUEUE = ['Resources', 'Q', 'Properties'];
const yaml = (...lines: string[]) => ['Resources:', '  Q:', '    Type: T', ...lines, ''].join('\n');

function edited(text: string, edit: (draft: Draft) => void) {
  const template = new TemplateText('template.yaml', text);
  const draft = new Draft(template.body, [], (path) => template.outline.isShared(path));
  edit(draft);
  return template.revised(draft.snapshot())?.text;
}
const setting = (value) => (draft: Draft) => draft.set([...QUEUE, 'X'], value);
const ARN = { 'Fn::GetAtt': ['D', 'Arn'] };

test.each([
  ['no Properties', [], ['    Properties:', '      X: !GetAtt D.Arn']],
  ['empty Properties', ['    Properties: # none'], ['    Properties: # none', '      X: !GetAtt D.Arn']],
  ['null Properties', ['    Properties: ~'], ['    Properties: { X: !GetAtt D.Arn }']],
  ['empty braces', ['    Properties: {}'], ['    Properties: { X: !GetAtt D.Arn }']],
  ['flow style', ['    Properties: { A: 1 } # a'], ['    Properties: { A: 1, X: !GetAtt D.Arn } # a']],
  ['a trailing comma', ['    Properties: { A: 1, }'], ['    Properties: { A: 1, X: !GetAtt D.Arn, }']],
  [
    'the long form',
    ['    Properties:', '      A:', '        Ref: B'],
    [
      '    Properties:',
      '      A:',
      '        Ref: B',
      '      X:',
      '        Fn::GetAtt:',
      '          - D',
      '          - Arn',
    ],
  ],
])('adds a property beside %s', (_name, before, after) => {
  expect(edited(yaml(...before), setting(ARN))).toBe(yaml(...after));
});

test.each([
  ['a block scalar', ['      A: |', '        one', '        # two']],
  ['a block scalar that keeps its blank lines', ['      A: |+', '        one', '']],
  ['a tagged block scalar', ['      A: !Sub >-', '        one']],
  ['a scalar on the next line', ['      A:', '        one', '        two']],
  ['a list that is not indented', ['      A:', '      - one', '      - B: 2']],
  ['a tagged list', ['      A: !If', '        - C', '        - [1]', '        - !Ref N']],
  ['a flow list that is indented too little', ['      A: [', '    one,', '    two', '    ]']],
  ['a string that is indented too little', ['      A: "one', '    two"']],
  ['a list that is commented out', ['      A:', '        - one', '        # - two']],
  ['an empty value', ['      A:']],
  ['an alias', ['      A: &a one', '      B: *a']],
  ['a merge key', ['      <<: { B: 1 }', '      A: 2']],
])('adds a property after %s', (_name, lines) => {
  const after = ['# The next one.', 'Outputs: {}'];
  const before = yaml('    Properties:', ...lines, ...after);
  expect(edited(before, setting(5))).toBe(yaml('    Properties:', ...lines, '      X: 5', ...after));
});

test.each([
  ['X: 1 # why', 'X: 5 # why'],
  ["X: '1'", "X: '5'"],
  ['X: "1"', 'X: "5"'],
  ['X: &unused 1', 'X: &unused 5'],
  ['X:\n        1', 'X:\n        5'],
  ['X:', 'X: 5'],
])('changes only the value in %j', (before, after) => {
  expect(edited(yaml('    Properties:', `      ${before}`), setting(5))).toBe(
    yaml('    Properties:', `      ${after}`),
  );
});

test.each([
  ['\n      A: 1\n      X: 2', '\n      A: 1'],
  ['\n      X: 2 # why\n      A: 1', '\n      # why\n      A: 1'],
  [' { X: 2, A: 1 }', ' { A: 1 }'],
  [' { A: 1, X: 2 }', ' { A: 1 }'],
])('removes a property from %j', (before, after) => {
  expect(edited(yaml(`    Properties:${before}`), setting(undefined))).toBe(yaml(`    Properties:${after}`));
});

test.each([
  ['an anchored value', ['    Properties: { X: &x 1, Y: *x }'], 'shared-anchor'],
  ['an alias', ['    Properties: { Y: &x 1, X: *x }'], 'shared-anchor'],
  ['an anchored map', ['    Properties: &p', '      Y: 1', '    Metadata: *p'], 'shared-anchor'],
  ['a merged value', ['    Metadata: &p { X: 1 }', '    Properties:', '      <<: *p'], 'shared-anchor'],
  ['a parameter', ['    Properties: { X: !Ref P }'], 'not-plain'],
  ['a condition', ['    Properties: { X: !If [C, 1, 2] }'], 'not-plain'],
  ['a dynamic reference', ['    Properties: { X: "{{resolve:ssm:x}}" }'], 'not-plain'],
  ["a macro's input", ['    Properties: { A: 1, "Fn::Transform": { Name: M } }'], 'not-plain'],
])('does not overwrite %s', (_name, lines, kind) => {
  const blocked = expect.objectContaining({ obstacle: expect.objectContaining({ kind }) });
  expect(() => edited(yaml(...lines), setting(5))).toThrow(blocked);
});

test.each([
  ['a blank line', '\n'],
  ['nothing', ''],
])('puts %s before a new resource where the file does', (_name, gap) => {
  const text = `${yaml()}${gap}  R:\n    Type: T\n`;
  const revised = edited(text, (draft) => draft.addResource('S', { Type: 'T' }, 'R'));
  expect(revised).toBe(`${text}${gap}  S:\n    Type: T\n`);
});

test('indents JSON with tabs where the file does', () => {
  const json = (Properties) => JSON.stringify({ Resources: { Q: { Type: 'T', Properties } } }, undefined, '\t');
  expect(edited(json({ A: 1 }), setting(ARN))).toBe(json({ A: 1, X: ARN }));
  expect(edited(json({}), setting(ARN))).toBe(json({ X: ARN }));
});

test('in any layout, additions keep every byte, and another parser reads what was meant', () => {
  const word = fc.constantFrom(
    'a',
    'yes',
    '012',
    '2012-10-17',
    'a: b',
    '# c',
    'x, [y]',
    '*',
    "it's",
    'one\ntwo\n',
    'é',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, word, fc.nat(), fc.array(tie('value'), { maxLength: 3 }), tie('map')),
    map: fc.dictionary(fc.constantFrom('A', 'B', 'k:v'), tie('value'), { noNullPrototype: true }),
  }));
  const layout = fc.record({
    json: fc.constantFrom(undefined, undefined, undefined, '', '  ', '\t'),
    indent: fc.constantFrom(2, 4),
    flowLevel: fc.constantFrom(-1, -1, 1, 2, 3, 4),
    noArrayIndent: fc.boolean(),
    comments: fc.boolean(),
    lineBreak: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
    end: fc.constantFrom('', '\n'),
  });
  const property = fc.property(value, value, layout, (old, added, { json, comments, lineBreak, mark, end, ...how }) => {
    const Q = { Type: 'T', Properties: { List: [old], Old: old } };
    const body = { Resources: { Q, R: { Type: 'T' } } };
    const options = { ...how, noRefs: true, noArrayIndent: how.noArrayIndent && how.indent === 2 };
    const clean = json === undefined ? dump(body, options).trimEnd() : JSON.stringify(body, undefined, json);
    const commented = comments && json === undefined ? clean.replace(/:$/gm, ': # note') : clean;
    const before = mark + (commented + end).replaceAll('\n', lineBreak);

    const after = edited(before, (draft) => {
      draft.set([...QUEUE, 'X'], added);
      draft.append([...QUEUE, 'List'], added);
      draft.addResource('R', { Type: 'T', Properties: { X: added } }, 'Q');
    })!;

    expect(onlyGains(before, after)).toBe(true);
    expect(after.endsWith('\n')).toBe(end === '\n');
    if (lineBreak === '\r\n') expect(after).not.toMatch(/[^\r]\n/);
    expect((json === undefined ? parse : JSON.parse)(after.slice(mark.length)).Resources).toEqual({
      Q: { Type: 'T', Properties: { List: [old, added], Old: old, X: added } },
      R2: { Type: 'T', Properties: { X: added } },
      R: { Type: 'T' },
    });
  });
  fc.assert(property, { seed: 14, numRuns: 400 });
});
