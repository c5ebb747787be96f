/** Writes the differences between two versions of a template into the text of the first, and touches nothing else. */
import { columnOf, hasLineBreak, indentAt, lineEnd, lineStart } from './lines';
import { OutlineEntry, OutlineNode } from './outline';
import { blockEntry, blockItem, flowEntry } from './render';
import { WritingStyle } from './style';
import { addTo } from '../../common/group-by';
import { Fields, fieldsOf, functionName, isFields } from '../../template/values';

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A new entry of a map or, without a key, a new item of a list. */
type Addition = readonly [key: string | undefined, value: unknown];

/** A new key goes after the one that precedes it in `revised`. A list may only change its items or gain more. */
export function splice(text: string, root: OutlineNode, style: WritingStyle, revised: unknown): string {
  const splicer = new Splicer(text, style, root.entries?.get('Resources')?.node);
  splicer.revise(root, revised);
  // The sort is stable, so what is added at the end of a map stays before what is added after that map.
  const splices = splicer.splices.sort((a, b) => a.start - b.start);
  const pieces = splices.map((each, index) => text.slice(splices[index - 1]?.end ?? 0, each.start) + each.text);
  return pieces.join('') + text.slice(splices.at(-1)?.end ?? 0);
}

class Splicer {
  public readonly splices: Splice[] = [];

  constructor(
    private readonly text: string,
    private readonly style: WritingStyle,
    private readonly resources: OutlineNode | undefined,
  ) {}

  public revise(node: OutlineNode, value: unknown): void {
    if (isSame(node.value, value)) return;
    const isOtherFunction = functionName(node.value) !== functionName(value);
    if (node.entries?.size && Array.isArray(value) && isSame(node.value, value[0])) this.wrapInList(node, value);
    else if (node.entries?.size && isFields(value) && !isOtherFunction) this.reviseMap(node, node.entries, value);
    else if (node.items?.length && Array.isArray(value)) this.reviseList(node, node.items, value);
    else this.replace(node, value);
  }

  private reviseMap(map: OutlineNode, entries: ReadonlyMap<string, OutlineEntry>, fields: Fields): void {
    const additions = new Map<OutlineEntry, Addition[]>();
    let previous = [...entries.values()].at(-1)!;
    for (const [key, value] of Object.entries(fields)) {
      const entry = entries.get(key);
      if (entry) {
        this.reviseEntry(map, entry, value);
        previous = entry;
      } else if (!Object.hasOwn(fieldsOf(map.value), key)) {
        addTo(additions, previous, [key, value]);
      }
    }
    for (const [{ keyStart, node }, added] of additions) this.insert(map, keyStart, node.end, added);
    for (const [key, entry] of entries) {
      if (key !== '<<' && !Object.hasOwn(fields, key)) this.remove(map, entry);
    }
  }

  /** A key that has no value yet gets it on the lines below, so that a comment after the key stays where it is. */
  private reviseEntry(map: OutlineNode, { keyStart, node }: OutlineEntry, value: unknown): void {
    const isEmpty = node.start === node.end && value !== null;
    if (map.isFlow || !isEmpty || typeof value !== 'object') return this.revise(node, value);
    const [head, ...lines] = blockEntry('key', value, this.style);
    this.add(node.end, head.slice('key:'.length));
    this.add(lineEnd(this.text, node.end), this.onNewLines(lines, ' '.repeat(columnOf(this.text, keyStart))));
  }

  private reviseList(list: OutlineNode, items: readonly OutlineNode[], values: readonly unknown[]): void {
    items.forEach((item, index) => this.revise(item, values[index]));
    const added = values.slice(items.length).map((value): Addition => [undefined, value]);
    const last = items.at(-1)!;
    if (added.length > 0) this.insert(list, list.isFlow ? last.start : list.start, last.end, added);
  }

  /** Makes a map the first item of a list. It keeps its text and comments, and in block YAML moves to the right. */
  private wrapInList(map: OutlineNode, [, ...others]: readonly unknown[]): void {
    const { text } = this;
    const { start, end, isFlow } = map;
    this.add(start, isFlow ? '[' : '- ');
    const laterLines = isFlow ? [] : text.slice(start, end).matchAll(/(?<=\n) *(?=\S)/g);
    for (const { index } of laterLines) this.add(start + index, '  ');
    const added = others.map((value): Addition => [undefined, value]);
    this.insert(map, start, end, added);
    if (isFlow) this.add(end, ']');
  }

  /** Adds after a sibling, whose start gives the indentation. */
  private insert(holder: OutlineNode, start: number, end: number, additions: readonly Addition[]): void {
    const { text, style } = this;
    const gap = holder === this.resources && style.spacesResources ? style.lineBreak : '';
    if (holder.isFlow) {
      const spread = hasLineBreak(text, holder.start, start);
      const written = additions.map(([key, value]) => {
        const lines = flowEntry(key, value, style, spread);
        return spread ? `,${gap}${this.onNewLines(lines, indentAt(text, start))}` : `, ${lines[0]}`;
      });
      return this.add(end, written.join(''));
    }
    const column = columnOf(text, start);
    const written = additions.map(([key, value]) => {
      const lines = key === undefined ? blockItem(value, style) : blockEntry(key, value, style);
      return gap + this.onNewLines(lines, ' '.repeat(column));
    });
    this.add(this.pastCommentsWithin(end, column), written.join(''));
  }

  private replace({ start, end }: OutlineNode, value: unknown): void {
    const { text, style } = this;
    const spread = style.isJson && hasLineBreak(text.trim(), 0, start);
    const [first, ...rest] = flowEntry(undefined, value, style, spread);
    const quote = typeof value === 'string' && /^\w+$/.test(value) ? /^['"]?/.exec(text.slice(start, end))![0] : '';
    const written = quote ? quote + value + quote : first + this.onNewLines(rest, indentAt(text, start));
    this.splices.push({ start, end, text: start === end ? ` ${written}` : written });
  }

  /** A comment on the entry's last line stays. */
  private remove(map: OutlineNode, { keyStart, node: { end } }: OutlineEntry): void {
    const { text } = this;
    const before = text.slice(map.start, keyStart);
    const after = map.isFlow ? text.slice(end, map.end) : text.slice(end, lineEnd(text, end));
    const separator = /^\s*,\s*/.exec(after) ?? /^\s+(?=#)/.exec(after);
    if (separator) {
      this.splices.push({ start: keyStart, end: end + separator[0].length, text: '' });
    } else if (map.isFlow) {
      this.splices.push({ start: keyStart - (/,\s*$/.exec(before)?.[0].length ?? 0), end, text: '' });
    } else {
      const start = lineStart(text, keyStart);
      this.splices.push({ start: start - (text[start - 2] === '\r' ? 2 : 1), end: lineEnd(text, end), text: '' });
    }
  }

  /** The end of the line, or of the comments below it that are indented further, and so belong to what is above. */
  private pastCommentsWithin(offset: number, column: number): number {
    const comments = new RegExp(`(?:(?:[ \\t]*\\r?\\n)+ {${column + 1},}#[^\\r\\n]*)*`, 'y');
    comments.lastIndex = lineEnd(this.text, offset);
    comments.test(this.text);
    return comments.lastIndex;
  }

  /** Each line comes after a line break, so a file that ends without one still does. */
  private onNewLines(lines: readonly string[], indent: string): string {
    return lines.map((line) => this.style.lineBreak + indent + line).join('');
  }

  private add(offset: number, text: string): void {
    this.splices.push({ start: offset, end: offset, text });
  }
}

function isSame(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}
