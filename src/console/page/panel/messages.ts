import { formatCount, plural, printable } from '../../../common/text';
import type { MessagesAnswer, MessageView } from '../../../control/answers';
import { element, setText } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { storyLink } from '../address';
import { get } from '../api';
import { LiveList, Row } from '../controls/in-place';
import { LiveView, Snapshot } from '../live';
import { capitalised, printableLines } from '../wording';

const MESSAGES_SHOWN = 50;
/** In characters. The rest of a body is fetched when its row is opened. */
const PREVIEW_LENGTH = 80;
const STATES: Readonly<Record<string, string>> = { visible: 'waiting', 'in-flight': 'in flight' };

/** The oldest messages of a queue. Looking at them is no receive. */
export class MessageList implements LiveView {
  readonly root: HTMLElement;
  private readonly extent = element('p', 'muted');
  private readonly list = new LiveList<MessageView>(
    'rows messages',
    // A queue can hold two copies of a message, and then lists it once.
    ({ id }) => id,
    (message) => this.rowFor(message),
  );
  private now!: Snapshot;
  private isLoading = false;

  constructor(
    private readonly queue: GraphNode,
    action: HTMLElement,
  ) {
    this.root = element('div', 'stack', element('div', 'line', this.extent, action), this.list.root);
  }

  public update(now: Snapshot): void {
    this.now = now;
    if (this.isLoading) return;
    this.isLoading = true;
    this.load({ limit: `${MESSAGES_SHOWN}`, maxLength: `${PREVIEW_LENGTH}` })
      .then((answer) => this.show(answer))
      .catch((error: Error) => setText(this.extent, error.message))
      .finally(() => (this.isLoading = false));
  }

  private load(query: Readonly<Record<string, string>>): Promise<MessagesAnswer> {
    return get('messages', { queue: this.queue.arn, ...query });
  }

  private show({ total, messages }: MessagesAnswer): void {
    const some = `The oldest ${messages.length} of ${formatCount(total)}.`;
    const all = total === 0 ? 'The queue is empty.' : `${plural(total, 'message')}, oldest first.`;
    setText(this.extent, total > messages.length ? some : all);
    this.list.show([...new Map(messages.map((message) => [message.id, message])).values()]);
  }

  private rowFor(first: MessageView): Row<MessageView> {
    const isCut = first.length > first.body.length;
    const preview = printable(first.body.replace(/\s+/g, ' ')) + (isCut ? '…' : '');
    const facts = element('span', 'muted');
    const body = element('pre', 'body', printableLines(first.body));
    const details = element(
      'details',
      {},
      element('summary', {}, element('code', {}, preview), facts),
      element('div', 'stack', body, propertiesOf(first), storyLink(first.id, 'Follow the message')),
    );
    if (isCut) details.addEventListener('toggle', () => void this.showWholeBody(first, body), { once: true });
    const update = ({ state, receiveCount, sentAt }: MessageView): void => {
      const received = receiveCount === 0 ? [] : [plural(receiveCount, 'receive')];
      const words = [STATES[state] ?? state, ...received, `sent ${this.now.timeOfDay(sentAt)}`];
      setText(facts, capitalised(words.join(' · ')));
    };
    return { root: element('li', {}, details), update, linger: () => setText(facts, 'It has left this queue') };
  }

  private async showWholeBody({ id, body: start }: MessageView, holder: HTMLElement): Promise<void> {
    const answer = await this.load({ id }).catch(() => undefined);
    setText(holder, printableLines(answer?.messages[0]?.body ?? `${start}…`));
  }
}

function propertiesOf({ id, groupId, attributes }: MessageView): HTMLElement {
  const properties = [
    ['Message ID', id],
    ...(groupId === null ? [] : [['Group', groupId]]),
    ...Object.entries(attributes),
  ];
  const pairs = properties.map(([name, value]) => [
    element('dt', {}, printable(`${name}`)),
    element('dd', {}, printable(`${value}`)),
  ]);
  return element('dl', 'properties', pairs);
}
