import { columnOf, hasLineBreak, indentAt } from './lines';
import { OutlineNode } from './outline';
import { parseJson } from '../../common/json';

/** How the author of a template writes, so that what is added reads the same. */
export interface WritingStyle {
  readonly isJson: boolean;
  readonly lineBreak: string;
  /** One level of indentation. */
  readonly indent: string;
  /** Whether a YAML list is indented under its key. */
  readonly indentsLists: boolean;
  /** `!Ref Queue`, as opposed to `Ref: Queue`. */
  readonly usesShortTags: boolean;
  /** Whether a blank line often parts one resource from the next. */
  readonly spacesResources: boolean;
}

export function styleOf(text: string, root: OutlineNode): WritingStyle {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const lineBreak = count(/\r\n/g) > count(/(?<!\r)\n/g) ? '\r\n' : '\n';
  const resources = [...(root.entries?.get('Resources')?.node.entries?.values() ?? [])];
  const gaps = resources.slice(1).map(({ keyStart }, index) => text.slice(resources[index].node.end, keyStart));
  const lists = [...text.matchAll(/^( *)[^\s#-][^\r\n]*: *\r?\n( *)- /gm)];
  const indentedLists = lists.filter(([, ofKey, ofItem]) => ofItem.length > ofKey.length);
  const isJson = parseJson(text) !== undefined;
  return {
    isJson,
    lineBreak,
    indent: indentOf(text, root),
    indentsLists: indentedLists.length >= lists.length / 2,
    usesShortTags: count(/!(Ref|GetAtt|Sub)\b/g) >= count(/\b(Ref|Fn::GetAtt|Fn::Sub)['"]?:/g),
    spacesResources:
      gaps.length === 0 ? !isJson : gaps.filter((gap) => /\n[ \t]*\r?\n/.test(gap)).length >= gaps.length / 4,
  };
}

/** As much as the first resource's attributes are indented under its name. */
function indentOf(text: string, root: OutlineNode): string {
  const [resource] = root.entries?.get('Resources')?.node.entries?.values() ?? [];
  const [attribute] = resource?.node.entries?.values() ?? [];
  if (!attribute || !hasLineBreak(text, resource.keyStart, attribute.keyStart)) return '  ';
  return indentAt(text, attribute.keyStart).slice(columnOf(text, resource.keyStart)) || '  ';
}
