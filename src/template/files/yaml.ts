import { CORE_SCHEMA, loadAll, LoadOptions, State, Type, YAMLException } from 'js-yaml';
import { Document, errorAtLine, errorInFile, KeyLines, lineFinder, TOO_DEEP } from './document';
import { adviceOnPasting } from './pasted-text';
import { Budget, LIMITS } from '../limits';

/** YAML's core types, with merge keys, decimal integers, and CloudFormation's short forms such as `!Sub`. */
const SCHEMA = CORE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('tag:yaml.org,2002:int', {
      kind: 'scalar',
      resolve: (text) => /^[-+]?\d+$/.test(text),
      // An account such as 012345678901 keeps its zero.
      construct: (text) => (/^0\d/.test(text) ? text : Number(text)),
    }),
  ],
  explicit: (['scalar', 'sequence', 'mapping'] as const).map(
    (kind) => new Type('!', { kind, multi: true, construct: longForm }),
  ),
});

/**
 * With `json`, the last of two equal keys wins.
 * We use version 4 of the parser because it accepts lists and strings that are indented too little.
 */
const OPTIONS = { schema: SCHEMA, json: true, maxDepth: LIMITS.nesting + 2, maxTotalMergeKeys: LIMITS.aliasedValues };

export function parseYaml(file: string, text: string): Document {
  const [body = null, ...others] = load(file, text, OPTIONS).filter((document) => document !== null);
  if (others.length > 0) {
    throw errorInFile(file, 'it holds several YAML documents. Keep one template to a file.');
  }
  return { file, body: expandAliases(file, body), line: lineFinder(() => scanLines(file, text)) };
}

/** Parses the text as `parseYaml` does, and tells the listener where each node opens and closes. */
export function walkYaml(file: string, text: string, listener: LoadOptions['listener']): void {
  load(file, text, { ...OPTIONS, listener });
}

function load(file: string, text: string, options: LoadOptions): unknown[] {
  try {
    return loadAll(text, null, options);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const lines = text.trimEnd().split('\n');
    const line = Math.min((error.mark?.line ?? 0) + 1, lines.length);
    if (error.reason.includes('maxDepth')) throw errorAtLine(file, line, TOO_DEEP);
    const language = /\.json$/i.test(file) ? 'JSON' : 'YAML';
    const advice = adviceOnPasting(lines, line) ?? 'Check the indentation, quotes, commas and brackets up to here.';
    throw errorAtLine(file, line, `this is not valid ${language}: ${error.reason}. ${advice}`);
  }
}

/** Turns a short form such as `!Sub x` into the long one, `{ "Fn::Sub": "x" }`. */
function longForm(value: unknown, tag = ''): object {
  const name = tag.slice(1);
  const key = name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`;
  return { [key]: value ?? '' };
}

/** Copies the value, so that what aliases share is counted against the limits as often as it is used. */
function expandAliases(file: string, body: unknown): unknown {
  const seen = new Set<unknown>();
  const budget = new Budget(
    LIMITS.aliasedValues,
    (limit) => `${file}: its YAML aliases expand to more than ${limit} values, which is the limit.`,
  );
  const copy = (value: unknown, depth: number, inAlias: boolean): unknown => {
    if (inAlias) budget.spend(1);
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= LIMITS.nesting) {
      throw errorInFile(file, inAlias ? `an alias contains itself, or ${TOO_DEEP}` : TOO_DEEP);
    }
    const repeated = seen.has(value);
    seen.add(value);
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1, repeated));
    const fields: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(value)) {
      if (key !== '__proto__') fields[key] = copy(item, depth + 1, repeated);
    }
    return fields;
  };
  return copy(body, 0, false);
}

/** A YAML node that the parser has begun and not yet finished. */
interface OpenNode {
  keys?: Map<string, KeyLines>;
  /** The key whose value is being read. */
  latestKey?: KeyLines;
}

/** Parses the text again, this time noting the line of every key. A key is a scalar that a colon follows. */
function scanLines(file: string, text: string): KeyLines {
  const openNodes: OpenNode[] = [{}];
  const colon = /[ \t]*:/y;

  const listener = (event: string, { kind, result, line, input, position }: State): void => {
    if (event === 'open') {
      openNodes.push({});
      return;
    }
    const closed = openNodes.pop()!;
    const parent = openNodes[openNodes.length - 1];
    colon.lastIndex = position;
    if (kind === 'scalar' && colon.test(input)) {
      parent.latestKey = { line: line + 1 };
      parent.keys ??= new Map();
      parent.keys.set(String(result), parent.latestKey);
    } else if (closed.keys) {
      const holder = parent.latestKey ?? parent;
      holder.keys = closed.keys;
    }
  };

  walkYaml(file, text, listener);
  return { line: 1, keys: openNodes[0].keys };
}
