import { formatCount } from '../../../common/text';
import type { FeedEntry } from '../../../control/answers';
import { element, setText, wrappingName } from '../../../pages/browser/dom';
import { address, storyLink } from '../address';
import { LiveList, Row } from '../controls/in-place';
import { LiveView, Snapshot } from '../live';
import { capitalised, printableLines } from '../wording';

/** Recent events, the newest first. */
export class ActivityList implements LiveView {
  readonly root: HTMLElement;
  private readonly placeholder: HTMLElement;
  private readonly list = new LiveList<FeedEntry>(
    'timeline',
    ({ id }) => id,
    (entry) => this.rowFor(entry),
  );
  private now!: Snapshot;

  constructor(
    whenEmpty: string,
    private readonly includes: (entry: FeedEntry) => boolean,
  ) {
    this.placeholder = element('p', 'empty', whenEmpty);
    this.root = element('div', {}, this.placeholder, this.list.root);
  }

  public update(now: Snapshot): void {
    this.now = now;
    const entries = now.events.filter(this.includes).reverse();
    this.placeholder.hidden = entries.length > 0;
    this.list.show(entries);
  }

  private rowFor(first: FeedEntry): Row<FeedEntry> {
    const time = element('time');
    const text = element(first.kind === 'log' ? 'pre' : 'p');
    const count = element('span', 'muted');
    const link = first.messageId !== null && storyLink(first.messageId, 'Follow the message');
    let latestId = first.messageId;
    // An entry that repeats tells of its latest message, which the link must follow too.
    if (link) link.addEventListener('click', () => (link.href = address.link({ message: latestId! })));
    const root = element(
      'li',
      { class: toneOf(first, this.now), 'data-kind': first.kind },
      element(
        'div',
        'line',
        element('strong', {}, first.kind === 'page' && 'Page from ', wrappingName(first.resource)),
        time,
      ),
      text,
      element('div', 'line', link, count),
    );
    const update = (entry: FeedEntry): void => {
      latestId = entry.messageId;
      setText(time, this.now.timeOfDay(entry.at));
      setText(text, capitalised(printableLines(entry.text)));
      setText(count, entry.count > 1 ? `${formatCount(entry.count)} times` : '');
    };
    return { root, update };
  }
}

function toneOf({ kind, state, type, resource }: FeedEntry, now: Snapshot): string {
  if (state && now.state.alarms.some(({ label, onlyScales }) => onlyScales && label === resource)) return 'skipped';
  if (kind === 'page' || state === 'ALARM' || type === 'notification-failed') return 'fail';
  if (kind === 'problem' || type === 'completed') return 'warning';
  return state === 'OK' ? 'pass' : 'skipped';
}
