import { Outline } from './outline';
import { dotted } from './render';
import { splice } from './splice';
import { styleOf, WritingStyle } from './style';
import { InputError } from '../../aws/errors';
import { Document } from '../../template/files/document';
import { parseText } from '../../template/files/read';
import { Fields, fieldsOf, isFields } from '../../template/values';

const BYTE_ORDER_MARK = '\uFEFF';

export interface Revision {
  readonly text: string;
  /** The new text, parsed. */
  readonly document: Document;
}

/** The text of a template, which can take changes to its values and keep all else as it is. */
export class TemplateText {
  public readonly body: Fields;
  public readonly outline: Outline;
  private readonly mark: string;
  private readonly content: string;
  private readonly style: WritingStyle;

  /** @param text With its byte order mark, if it has one. */
  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.content = text.slice(this.mark.length);
    this.body = fieldsOf(parseText(file, this.content).body);
    this.outline = new Outline(file, this.content);
    this.style = styleOf(this.content, this.outline.root);
  }

  /** Undefined if the new text would not read back as exactly this body. */
  public revised(body: Fields): Revision | undefined {
    const content = splice(this.content, this.outline.root, this.style, body);
    try {
      const document = parseText(this.file, content);
      return canonical(document.body) === canonical(body) ? { text: this.mark + content, document } : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
}

/** The same for any order of keys, and for both ways to write `Fn::GetAtt`. */
function canonical(body: unknown): string {
  return JSON.stringify(body, (key, value: unknown) => {
    if (isFields(value)) return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
    return key === 'Fn::GetAtt' ? dotted(value) : value;
  });
}
