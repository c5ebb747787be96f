/**
 * Where each value of a template lies in its text. It comes from the parser that reads templates, so it copes with
 * whatever that accepts. JSON is read as YAML, of which it is a part.
 */
import { State } from 'js-yaml';
import { KeyPath } from '../../template/files/document';
import { walkYaml } from '../../template/files/yaml';
import { fieldsOf } from '../../template/values';

export interface OutlineNode {
  /** Of the value itself, after any anchor. */
  readonly start: number;
  /** Just past its last character. */
  readonly end: number;
  readonly value: unknown;
  /** It is written between braces or brackets. */
  readonly isFlow: boolean;
  /** Set on an alias, and on a value with an anchor. */
  readonly anchor?: string;
  /** Only a map without a tag has entries, and only such a list has items. */
  readonly entries?: ReadonlyMap<string, OutlineEntry>;
  readonly items?: readonly OutlineNode[];
}

export interface OutlineEntry {
  readonly keyStart: number;
  readonly node: OutlineNode;
}

/** What the parser told of a node. */
interface ParsedNode {
  readonly opened: number;
  readonly children: readonly ParsedNode[];
  readonly closed: number;
  readonly kind: string | null;
  readonly result: unknown;
}

const SPACE_AND_COMMENTS = /(?:\s|#[^\r\n]*)*/y;
const ANCHOR_OR_ALIAS = /[&*][^\s,[\]{}]+/y;
const COLON = /[ \t]*:/y;
/** A block scalar that keeps the blank lines at its end. */
const KEEPS_BLANK_LINES = /(?:!\S*\s+)?[|>]\d?\+/y;

export class Outline {
  public readonly root: OutlineNode;
  private readonly aliased = new Set<string>();

  constructor(
    file: string,
    private readonly text: string,
  ) {
    this.root = this.nodeOf(parse(file, text));
  }

  /** Whether a change at this path would reach another place too, or override what a merge key brings in. */
  public isShared(path: KeyPath): boolean {
    let node = this.root;
    for (const key of path) {
      const inner = node.entries?.get(key)?.node ?? node.items?.[Number(key)];
      if (!inner) return node.entries !== undefined && Object.hasOwn(fieldsOf(node.value), key);
      if (inner.anchor !== undefined && this.aliased.has(inner.anchor)) return true;
      node = inner;
    }
    return false;
  }

  private nodeOf(parsed: ParsedNode): OutlineNode {
    const { text } = this;
    const { opened, closed, kind, result: value, children } = parsed;
    const first = this.skip(SPACE_AND_COMMENTS, opened);
    if (first >= closed) return { start: opened, end: opened, value, isFlow: false };

    const anchorEnd = this.skip(ANCHOR_OR_ALIAS, first);
    const anchor = anchorEnd > first ? text.slice(first + 1, anchorEnd) : undefined;
    if (text[first] === '*') {
      this.aliased.add(anchor!);
      return { start: first, end: anchorEnd, value, isFlow: false, anchor };
    }
    const start = this.skip(SPACE_AND_COMMENTS, anchorEnd);
    const written = children.filter((child) => this.skip(SPACE_AND_COMMENTS, child.opened) < child.closed);
    // At the start of a line the parser first tries a value as a key, and so reports it twice.
    const isReportedTwice = written.length === 1 && written[0].result === value;
    if (isReportedTwice) return { anchor, ...this.nodeOf(written[0]), ...(anchor && { anchor }) };

    const entries = kind === 'mapping' ? this.entriesOf(children) : undefined;
    const items = kind === 'sequence' ? children.map((child) => this.nodeOf(child)) : undefined;
    const isTagged = text[start] === '!';
    const afterTag = isTagged ? this.skip(SPACE_AND_COMMENTS, this.skip(/[^\s[{]*/y, start)) : start;
    const isFlow = text[afterTag] === '{' || text[afterTag] === '[';
    const inner = items ?? [...(entries?.values() ?? [])].map(({ node }) => node);
    const lastEnd = inner.reduce((latest, { end }) => Math.max(latest, end), 0);
    const end = isFlow || inner.length === 0 ? this.endOfText(start, closed) : lastEnd;
    return isTagged ? { start, end, value, isFlow, anchor } : { start, end, value, isFlow, anchor, entries, items };
  }

  private entriesOf(children: readonly ParsedNode[]): Map<string, OutlineEntry> {
    const entries = new Map<string, OutlineEntry>();
    for (let index = 0; index < children.length - 1; index++) {
      const { opened, closed, result } = children[index];
      if (this.skip(COLON, closed) === closed) continue;
      const keyStart = this.skip(SPACE_AND_COMMENTS, opened);
      entries.set(String(result), { keyStart, node: this.nodeOf(children[++index]) });
    }
    return entries;
  }

  /** The parser closes a scalar only once it has seen what follows. */
  private endOfText(start: number, closed: number): number {
    const written = this.text.slice(start, closed);
    const keepsBlankLines = this.skip(KEEPS_BLANK_LINES, start) > start;
    return start + (keepsBlankLines ? written.replace(/\r?\n *$/, '') : written.trimEnd()).length;
  }

  /** The offset after the pattern, which is the given one if it does not match there. */
  private skip(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }
}

function parse(file: string, text: string): ParsedNode {
  const open: { opened: number; children: ParsedNode[] }[] = [{ opened: 0, children: [] }];
  walkYaml(file, text, (event: string, { position, kind, result }: State) => {
    if (event === 'open') {
      open.push({ opened: position, children: [] });
    } else {
      const node = open.pop()!;
      open[open.length - 1].children.push({ ...node, closed: Math.min(position, text.length), kind, result });
    }
  });
  return open[0].children.find(({ result }) => result !== null)!;
}
