import { AddressState } from '../../pages/browser/address-state';
import { Child, element } from '../../pages/browser/dom';

/** `node` and `message` are what the side panel shows, `tab` what it shows without them, and `q` is the search. */
export const address = new AddressState<'node' | 'message' | 'tab' | 'q'>();

type View = Parameters<typeof address.link>[0];

/** The address is worked out again at each use, since the search may have changed since the link was drawn. */
export function linkTo(view: View, className: string, ...children: Child[]): HTMLAnchorElement {
  const link = element(
    'a',
    { class: className, href: address.link(view), 'data-place': JSON.stringify(view) },
    children,
  );
  for (const event of ['pointerdown', 'click']) link.addEventListener(event, () => (link.href = address.link(view)));
  return link;
}

export function nodeLink(id: string, ...children: Child[]): HTMLAnchorElement {
  return linkTo({ node: id, message: undefined }, 'link', children);
}

export function storyLink(messageId: string, text: string): HTMLAnchorElement {
  return linkTo({ message: messageId }, 'link', text);
}
