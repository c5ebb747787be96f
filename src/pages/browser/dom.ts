import { printable } from '../../common/text';

export type Child = Node | string | false | undefined | readonly Child[];
type Attributes = Readonly<Record<string, string | undefined>>;

/** The only way that the page makes markup: strings become text nodes, so nothing from a template is ever parsed. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: string | Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (value) node.setAttribute(name, value);
  }
  fill(node, children);
  return node;
}

export function svgElement<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Readonly<Record<string, string | number | undefined>> = {},
  ...children: Child[]
): SVGElementTagNameMap[K] {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  fill(node, children);
  return node;
}

/** What `pageDocument` was given as `data`. */
export function embeddedData<T>(): T {
  return JSON.parse(document.getElementById('data')!.textContent!);
}

/** A resource's name. It is never cut: it wraps, where it can after a slash or between its words. */
export function wrappingName(name: string): HTMLElement {
  const pieces = printable(name).split(/(?<=[/_.:@])|(?<=[a-z\d])(?=[A-Z][a-z])/);
  return element(
    'span',
    'name',
    pieces.map((piece, index) => [index > 0 && element('wbr'), piece]),
  );
}

export function fill(node: Element, ...children: Child[]): void {
  node.replaceChildren(...flatten(children));
}

/** A text that is already there is left alone, so that a selection of it survives. */
export function setText(holder: Element, text: string): void {
  if (holder.textContent !== text) holder.textContent = text;
}

function flatten(child: Child): (Node | string)[] {
  if (typeof child === 'string' || child instanceof Node) return [child];
  return child ? child.flatMap(flatten) : [];
}

export function button(text: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const node = element('button', { type: 'button', ...attributes }, text);
  node.addEventListener('click', onClick);
  return node;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element('section', {}, element('h3', {}, title), children);
}
