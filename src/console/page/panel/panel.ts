import { Home } from './home';
import { resourceView, signatureOf } from './resource';
import { Story } from './story';
import { element, fill } from '../../../pages/browser/dom';
import { address, linkTo } from '../address';
import { LiveView, Snapshot } from '../live';

/** The side panel. It shows a message's story, or a resource, or else what is going on in the whole app. */
export class Panel implements LiveView {
  readonly root = element('section', { class: 'panel', 'aria-label': 'Details' });
  private readonly home = new Home();
  private view?: LiveView;
  /** What `view` was drawn from. */
  private signature?: string;
  private now!: Snapshot;
  /** The box that was last inspected, which gets the focus back. */
  private lastNode?: string;

  constructor() {
    this.root.addEventListener('keydown', ({ key, target }) => {
      const isTyping = (target as Element).matches('input, textarea, select');
      if (key === 'Escape' && !isTyping) this.root.querySelector<HTMLElement>('.back')?.click();
    });
  }

  public update(now: Snapshot): void {
    this.now = now;
    const { node: id, message } = address.current;
    const node = now.map.node(id);
    const signature = message ?? (id && (node ? signatureOf(node, now) : `gone ${id}`)) ?? '';
    if (signature !== this.signature) this.draw(now);
    this.signature = signature;
    this.view!.update(now);
  }

  public followAddress(): void {
    this.update(this.now);
  }

  /** Moves the focus to what the user has just opened, or back to the box that they came from. */
  public arrive(): void {
    const { node, message } = address.current;
    if (node ?? message) {
      this.root.scrollTop = 0;
      if (getComputedStyle(this.root).position !== 'sticky') scrollTo(0, 0);
      this.root.querySelector('h2')?.focus({ preventScroll: true });
    } else if (this.lastNode) {
      document.querySelector<HTMLElement>(`.box[data-node="${CSS.escape(this.lastNode)}"]`)?.focus();
    }
    this.lastNode = node;
  }

  private draw(now: Snapshot): void {
    const { node: id, message } = address.current;
    const node = now.map.node(id);
    const focused = document.activeElement as HTMLElement;
    const hadFocus = this.root.contains(focused);
    if (message) this.view = new Story(message);
    else if (id) this.view = node ? resourceView(node, now) : goneView();
    else this.view = this.home;

    const way = message ? { message: undefined } : { node: undefined };
    const back = linkTo(way, 'back', message && node ? 'Back' : 'Close');
    fill(this.root, this.view !== this.home && back, this.view.root);
    // A reload can redraw a resource while its form, which is kept, is being typed in.
    if (hadFocus) (focused.isConnected ? focused : this.root.querySelector('h2'))?.focus({ preventScroll: true });
  }
}

function goneView(): LiveView {
  const title = element('h2', { tabindex: '-1' }, 'No such resource');
  const reason = element('p', 'muted', 'It has left the app, or belongs to another one.');
  return { root: element('div', 'view', element('header', {}, title, reason)), update: () => {} };
}
