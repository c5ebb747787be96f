import { address } from './report';
import { formatCount } from '../../../../common/text';
import { button, Child, element, fill } from '../../../../pages/browser/dom';

export interface ListLimit {
  /** The plural of what it lists, by which the address names it too. */
  readonly nouns: string;
  readonly most: number;
  readonly isForPrint: boolean;
}

/** Draws the first items, with a button for the rest. */
export function abridged<T>(items: readonly T[], limit: ListLimit, draw: (items: readonly T[]) => Child): HTMLElement {
  const { nouns, most, isForPrint } = limit;
  const shownInFull = (): string[] => address.current.all?.split(',') ?? [];
  const holder = element('div', { tabindex: '-1' });
  const showAll = (): void => {
    address.replace({ all: [...shownInFull(), nouns].join(',') });
    fill(holder, draw(items));
    holder.focus({ preventScroll: true });
  };
  if (isForPrint || items.length <= most || shownInFull().includes(nouns)) {
    fill(holder, draw(items));
  } else {
    const more = button(`Show all ${formatCount(items.length)} ${nouns}`, showAll, { class: 'more' });
    fill(holder, draw(items.slice(0, most)), more);
  }
  return holder;
}

/** A part of a view under its heading, with a few quiet words beside that. */
export function titled(title: string, aside: string, ...children: Child[]): HTMLElement {
  const heading = element('header', {}, element('h3', {}, title), aside && element('p', 'muted', aside));
  return element('section', {}, heading, children);
}
