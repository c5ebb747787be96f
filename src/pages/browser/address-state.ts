/** Where the reader was in a view, kept with its entry in the browser's history. */
interface ReadingPlace {
  readonly scrollY: number;
  /** The `data-place` of the element that had the focus. */
  readonly focus?: string;
}

/** What a page shows, kept in the URL's fragment, so that links, reload and Back all keep the reader's place. */
export class AddressState<Key extends string> {
  public get current(): Partial<Record<Key, string>> {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1))) as Partial<Record<Key, string>>;
  }

  /** The `href` of the current view with these changes. An empty or undefined value takes its key out. */
  public link(changes: Partial<Record<Key, string>>): string {
    const entries = Object.entries<string | undefined>({ ...this.current, ...changes });
    return `#${new URLSearchParams(entries.filter((entry): entry is [string, string] => Boolean(entry[1])))}`;
  }

  /** Goes to another view, as a link would. */
  public go(changes: Partial<Record<Key, string>>): void {
    this.rememberPlace();
    location.hash = this.link(changes);
  }

  /** Changes the address without a step in the history and without drawing, as for each letter of a search. */
  public replace(changes: Partial<Record<Key, string>>): void {
    history.replaceState(history.state, '', this.link(changes));
  }

  /**
   * Draws the view now and whenever the address changes. After Back or a reload, it restores the scroll position,
   * and the focus if that was on an element with a `data-place`. `arrive` is called for any other visit.
   */
  public follow(draw: () => void, arrive: () => void = () => undefined): void {
    const show = (): void => {
      const place: ReadingPlace | null = history.state;
      draw();
      if (place) returnTo(place);
      else arrive();
    };
    history.scrollRestoration = 'manual';
    addEventListener('hashchange', show);
    for (const event of ['click', 'scrollend', 'beforeunload']) {
      addEventListener(event, () => this.rememberPlace(), true);
    }
    show();
  }

  private rememberPlace(): void {
    const focus = document.activeElement?.closest<HTMLElement>('[data-place]')?.dataset.place;
    history.replaceState({ scrollY, focus } satisfies ReadingPlace, '');
  }
}

function returnTo({ scrollY, focus }: ReadingPlace): void {
  const places = [...document.querySelectorAll<HTMLElement>('[data-place]')];
  places.find(({ dataset }) => dataset.place === focus)?.focus({ preventScroll: true });
  scrollTo(0, scrollY);
}
