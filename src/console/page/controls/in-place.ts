/** Changes to what is already drawn. One that would change nothing is not made, so a selection of text survives. */
import { Child, element, fill } from '../../../pages/browser/dom';

const drawnKeys = new WeakMap<Element, string>();

export function setAttribute(holder: Element, name: string, value: string): void {
  if (holder.getAttribute(name) !== value) holder.setAttribute(name, value);
}

/** Draws the holder's content again only if `key` differs from the last time. */
export function redrawFor(holder: Element, key: unknown, draw: () => Child): void {
  const text = JSON.stringify([key]);
  if (drawnKeys.get(holder) === text) return;
  drawnKeys.set(holder, text);
  fill(holder, draw());
}

export interface Row<Item> {
  readonly root: HTMLElement;
  update?(item: Item): void;
  /** Its item has left the list, but it stays because the user is in it or has opened it. */
  linger?(): void;
}

/** A list whose items come, go and change places. The row that has the focus is never moved or removed. */
export class LiveList<Item> {
  readonly root: HTMLElement;
  private readonly rows = new Map<unknown, Row<Item>>();

  constructor(
    className: string,
    private readonly keyOf: (item: Item) => unknown,
    private readonly rowFor: (item: Item) => Row<Item>,
  ) {
    this.root = element('ul', className);
  }

  public show(items: readonly Item[]): void {
    const lingering = this.dropRowsNotIn(new Set(items.map(this.keyOf)));
    let place = this.root.firstElementChild;
    for (const item of items) {
      const key = this.keyOf(item);
      const row = this.rows.get(key) ?? this.rowFor(item);
      this.rows.set(key, row);
      row.update?.(item);
      while (place && lingering.has(place)) place = place.nextElementSibling;
      if (row.root === place || hasFocus(row.root)) place = row.root.nextElementSibling;
      else this.root.insertBefore(row.root, place);
    }
  }

  /** Gives the rows that have to stay all the same. */
  private dropRowsNotIn(keys: ReadonlySet<unknown>): Set<Element> {
    const lingering = new Set<Element>();
    for (const [key, row] of this.rows) {
      if (keys.has(key)) continue;
      if (hasFocus(row.root) || row.root.querySelector('details[open]')) {
        row.linger?.();
        lingering.add(row.root);
      } else {
        row.root.remove();
        this.rows.delete(key);
      }
    }
    return lingering;
  }
}

function hasFocus(holder: Element): boolean {
  return holder.contains(document.activeElement);
}
