import { FAILSAFE_SCHEMA, load, State, Type, YAMLException } from 'js-yaml';
import { Document, errorAtLine, errorInFile, KeyPath } from '../template/files/document';
import { adviceOnPasting } from '../template/files/pasted-text';
import { requireUtf8 } from '../template/files/read';

/** Numbers stay as they are written, since a parameter of 1.10 or 007 is not one of 1.1 or 7. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:null', {
      kind: 'scalar',
      resolve: (text) => text === 'null' || text === '~',
      construct: () => null,
    }),
    new Type('tag:yaml.org,2002:bool', {
      kind: 'scalar',
      resolve: (text) => text === 'true' || text === 'false',
      construct: (text) => text === 'true',
    }),
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
  ],
});

/** A number that would be written back in another way, such as 007 or 1.10, is still text. */
const SCHEMA_WITH_NUMBERS = SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:float', {
      kind: 'scalar',
      resolve: (text) => JSON.stringify(Number(text)) === text,
      construct: Number,
    }),
  ],
});

/** The parser's reasons that people often meet, and what to do about each. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/alias/, "Put a pattern that starts with * in quotes, as in '*-alerts'."],
  [/tag/, 'Write the name alone, without a function such as !Ref, and put text that starts with ! in quotes.'],
  [/duplicated/, 'Keep one of the two.'],
  [/tab /, 'Indent with spaces.'],
];
const USUAL_ADVICE = 'Check the indentation, quotes, commas and brackets up to here.';

/** A key, a value or an item of a list. */
interface Node {
  readonly line: number;
  readonly children: Node[];
  value?: unknown;
  isKey?: boolean;
}

/** Parses YAML or JSON. Unlike a template, it may not repeat a key, and the items of its lists have lines too. */
export function parseSettingsText(file: string, text: string): Document {
  requireUtf8(file, text);
  const childrenOf = new Map<unknown, readonly Node[]>();
  const openNodes: Node[] = [{ line: 1, children: [] }];
  const colon = /[ \t]*:/y;
  const listener = (event: string, { line, result, input, position }: State): void => {
    if (event === 'open') return void openNodes.push({ line: line + 1, children: [] });
    const node = openNodes.pop()!;
    colon.lastIndex = position;
    openNodes.at(-1)!.children.push({ ...node, value: result, isKey: colon.test(input) });
    if (typeof result === 'object' && !childrenOf.has(result)) childrenOf.set(result, node.children);
  };

  let body: unknown;
  try {
    body = load(text, { schema: SCHEMA, listener }) ?? null;
  } catch (error) {
    throw error instanceof YAMLException ? syntaxError(file, text, error) : error;
  }
  return { file, body, line: (path) => lineOf(path, body, childrenOf) };
}

/** The body of a text that `parseSettingsText` has accepted, with numbers where they stand without quotes. */
export function bodyWithNumbers(text: string): unknown {
  return load(text, { schema: SCHEMA_WITH_NUMBERS });
}

function syntaxError(file: string, text: string, { reason, mark }: YAMLException): Error {
  if (!mark) return errorInFile(file, 'it holds several YAML documents. Remove the --- between them.');
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const line = Math.min(mark.line + 1, lines.length);
  const advice = ADVICE.find(([words]) => words.test(reason))?.[1] ?? adviceOnPasting(lines, line) ?? USUAL_ADVICE;
  const language = /\.json$/i.test(file) ? 'JSON' : 'YAML';
  return errorAtLine(file, line, `this is not valid ${language}: ${reason}. ${advice}`);
}

/** The line of the deepest step of the path that the file spells out. */
function lineOf(path: KeyPath, body: unknown, childrenOf: ReadonlyMap<unknown, readonly Node[]>): number {
  let line = 1;
  let holder = body;
  for (const key of path) {
    const value = (holder as Record<string, unknown> | undefined)?.[key];
    const isIt = (node: Node): boolean =>
      Array.isArray(holder) ? node.value === value : Boolean(node.isKey) && String(node.value) === key;
    line = childrenOf.get(holder)?.find(isIt)?.line ?? line;
    holder = value;
  }
  return line;
}
