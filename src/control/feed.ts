import { FeedEntry, FeedKind } from './answers';
import { isPage } from './paging';
import { truncated } from '../common/text';
import { Emulator, EmulatorEvent } from '../emulator';
import { wordingOf } from '../emulator/narration/wording';

/** Each kind has this much room of its own, so that a flood of logs pushes out no page. */
const MOST_OF_A_KIND = 100;
const LONGEST_TEXT = 4000;

const KINDS: Readonly<Partial<Record<EmulatorEvent['type'], FeedKind>>> = {
  notified: 'alarm',
  'alarm-changed': 'alarm',
  'notification-failed': 'alarm',
  failed: 'problem',
  'dead-lettered': 'problem',
  expired: 'problem',
  diverted: 'problem',
  dropped: 'problem',
  retrying: 'problem',
  unconfirmed: 'problem',
  'confirmation-failed': 'problem',
  discarded: 'problem',
  denied: 'problem',
  throttled: 'problem',
  'call-failed': 'problem',
  logged: 'log',
};

/** Something that was done through the control API. */
interface Change {
  readonly type: 'changed';
  readonly at: number;
  readonly label: string;
  readonly text: string;
}

interface Item {
  readonly id: number;
  readonly kind: FeedKind;
  version: number;
  count: number;
  event: EmulatorEvent | Change;
}

/** Shared by all feeds, so that a client never mistakes the feed after a reset for the one before. */
let lastVersion = 0;

/** The recent events that someone who watches the app wants to hear of. They are put into words only when read. */
export class Feed {
  /** It grows with every change. */
  public version = ++lastVersion;
  private readonly byKind = new Map<FeedKind, Map<string | number, Item>>();

  public record(event: EmulatorEvent, emulator: Emulator): void {
    const kind = event.type === 'completed' ? kindOfOutcome(event, emulator) : KINDS[event.type];
    if (kind === undefined || isFirstVerdictOfOk(event)) return;
    if (kind === 'problem') return this.add(kind, event, `${event.type} ${placeOf(event)}`);
    this.add(event.type === 'notified' && isPage(event, emulator) ? 'page' : kind, event);
  }

  public noteChange(label: string, text: string, { clock }: Emulator): void {
    this.add('change', { type: 'changed', at: clock.now, label, text });
  }

  /** Oldest first. */
  public entries(emulator: Emulator): FeedEntry[] {
    const items = [...this.byKind.values()].flatMap((ofKind) => [...ofKind.values()]);
    return items.sort((a, b) => a.version - b.version).map((item) => entryOf(item, emulator));
  }

  /** Events with the same key share one item. */
  private add(kind: FeedKind, event: Item['event'], key?: string): void {
    const version = (this.version = ++lastVersion);
    if (!this.byKind.has(kind)) this.byKind.set(kind, new Map());
    const items = this.byKind.get(kind)!;
    const earlier = items.get(key ?? version);
    if (earlier) return void Object.assign(earlier, { version, event, count: earlier.count + 1 });
    items.set(key ?? version, { id: version, kind, version, count: 1, event });
    if (items.size > MOST_OF_A_KIND) items.delete(items.keys().next().value!);
  }
}

/** An error is in the log of a function that runs code. The messages of a batch report their failures themselves. */
function kindOfOutcome(
  { invocation, outcome }: Extract<EmulatorEvent, { type: 'completed' }>,
  { functions }: Emulator,
): FeedKind | undefined {
  if (outcome.kind === 'returned' || functions.get(invocation.fn.arn) !== invocation.fn) return undefined;
  return invocation.deliveries.length === 0 ? 'problem' : 'log';
}

/** Nearly every alarm goes from no data to OK in its first minutes, which is no news. */
function isFirstVerdictOfOk(event: EmulatorEvent): boolean {
  return event.type === 'alarm-changed' && event.previous === 'INSUFFICIENT_DATA' && event.state === 'OK';
}

function placeOf(event: EmulatorEvent): string {
  if ('message' in event) return event.message.queue.arn;
  if ('path' in event) return event.path.id;
  if ('queue' in event) return event.queue.arn;
  if ('label' in event) return event.label;
  return 'invocation' in event ? event.invocation.fn.arn : '';
}

function entryOf({ id, kind, count, event }: Item, emulator: Emulator): FeedEntry {
  const { place, text } = event.type === 'changed' ? { place: event.label, ...event } : wordingOf(event, emulator);
  return {
    id,
    at: event.at / 1000,
    kind,
    type: event.type,
    resource: place,
    text: truncated(emulator.conceal(text), LONGEST_TEXT),
    count,
    messageId: messageIdOf(event, emulator) ?? null,
    state: 'state' in event ? event.state : null,
  };
}

/** For a handler's log, the first message of its batch. */
function messageIdOf(event: Item['event'], { ids }: Emulator): string | undefined {
  if ('message' in event) return event.message.id;
  const invocation = 'invocation' in event ? event.invocation : undefined;
  const origin = 'content' in event ? event.content.origin : invocation?.origin;
  return origin === undefined ? invocation?.deliveries[0]?.message.id : ids.uuid(origin);
}
