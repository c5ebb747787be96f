import { printable } from '../../../../common/text';
import { Child, element } from '../../../../pages/browser/dom';
import { QueueFact } from '../data';

/** Longer code than this gets lines of its own. */
const INLINE_CODE = 40;

/** Sentences that hold users' names. No line breaks between a number and its unit of time. */
export function prose(text: string): string {
  return printable(text).replace(/(?<=\d) (?=(s|min|h|d)\b)/g, '\u00a0');
}

/** A fix, in which code stands between backticks. */
export function advice(fix: string): HTMLElement {
  const pieces = fix.split('`');
  const isBlock = (index: number): boolean => index % 2 === 1 && pieces[index].length > INLINE_CODE;
  const children = pieces.map((piece, index): Child => {
    if (index % 2 === 1) return element('code', isBlock(index) ? 'block' : '', printable(piece));
    // The stop or comma after a block would stand alone at the start of a line.
    return prose(isBlock(index - 1) ? piece.replace(/^[.,]/, '') : piece);
  });
  return element('p', 'advice', pieces.length % 2 === 1 ? children : prose(fix));
}

export function factList(className: string, facts: readonly QueueFact[]): HTMLElement {
  const rows = facts.map(([label, value]) => element('div', {}, element('dt', {}, label), element('dd', {}, value)));
  return element('dl', className, rows);
}
