import { ActivityList } from './activity';
import { consumerSwitch } from './consumer';
import { purgeButton, replayControls } from './dead-letters';
import { MessageList } from './messages';
import { eventForm, messageForm } from './sending';
import { formatCount, printable } from '../../../common/text';
import type { QueueStatus } from '../../../control/answers';
import { element, section, wrappingName } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { nodeLink } from '../address';
import { Figures } from '../controls/figures';
import { LiveView, Snapshot } from '../live';
import { formatAge } from '../wording';

/** Everything that `resourceView` draws only once. */
export function signatureOf(node: GraphNode, now: Snapshot): string {
  const neighbours = [...now.map.sourcesOf(node), ...now.map.targetsOf(node)].map(({ id }) => id);
  return JSON.stringify([node, neighbours, now.queue(node)?.url]);
}

/** One box of the diagram, with all that can be done to it. Lists come last, so that they move no control. */
export function resourceView(node: GraphNode, now: Snapshot): LiveView {
  const queue = now.queue(node);
  const parts = queue ? queueParts(node, now) : otherParts(node, now);
  const header = element(
    'header',
    {},
    element('p', 'muted', printable([node.caption, ...node.details].join(' · '))),
    element('h2', { tabindex: '-1' }, wrappingName(node.label)),
    queue && element('code', 'muted', printable(queue.url)),
  );
  const roots = parts.map(({ root }) => root);
  return {
    root: element('div', 'view', header, roots),
    update(later) {
      if (!queue || later.queue(node)) for (const part of parts) part.update(later);
    },
  };
}

function queueParts(node: GraphNode, now: Snapshot): LiveView[] {
  const holdsDeadLetters = node.kind === 'dead-letter-queue';
  const hasConsumer = !holdsDeadLetters || now.map.targetsOf(node, 'polling').length > 0;
  const sending = messageForm(node, 'queue');
  return [
    queueFigures(node),
    ...(holdsDeadLetters ? [titled('Dead letters', replayControls(node, now))] : []),
    ...(hasConsumer ? [titled('Consumer', consumerSwitch(node))] : []),
    holdsDeadLetters ? folded('Send a message', sending) : titled('Send a message', sending),
    titled('Messages', new MessageList(node, purgeButton(node))),
  ];
}

function otherParts(node: GraphNode, now: Snapshot): LiveView[] {
  const polled = now.map.sourcesOf(node, 'polling').filter((source) => now.queue(source));
  const bus = [node, ...(node.kind === 'rule' ? now.map.sourcesOf(node) : [])].find(({ kind }) => kind === 'bus');
  const activity = new ActivityList('Nothing yet.', ({ resource }) => resource === node.label);
  return [
    ...polled.map((queue) => titled(`Consumer of ${printable(queue.label)}`, consumerSwitch(queue))),
    ...(now.invoked(node) ? [titled('Code', consumerSwitch(node))] : []),
    ...(node.kind === 'topic' ? [titled('Publish a message', messageForm(node, 'topic'))] : []),
    ...(bus ? [titled('Put an event', eventForm(bus))] : []),
    ...links('Receives from', now.map.sourcesOf(node)),
    ...links('Sends to', now.map.targetsOf(node)),
    titled(node.kind === 'function' || node.kind === 'program' ? 'Logs' : 'Activity', activity),
  ];
}

function queueFigures(node: GraphNode): LiveView {
  const figures = new Figures<QueueStatus>({
    Waiting: ({ visible }) => formatCount(visible),
    'In flight': ({ inFlight }) => formatCount(inFlight),
    Delayed: ({ delayed }) => formatCount(delayed),
    Deleted: ({ ledger }) => formatCount(ledger.deleted),
    Expired: ({ ledger }) => formatCount(ledger.expired),
    Oldest: ({ oldestAge }) => (oldestAge === null ? '–' : formatAge(oldestAge)),
  });
  return { root: figures.root, update: (now) => figures.show(now.queue(node)!) };
}

function links(title: string, nodes: readonly GraphNode[]): LiveView[] {
  const items = nodes.map(({ id, label }) => element('li', {}, nodeLink(id, wrappingName(label))));
  return nodes.length === 0 ? [] : [{ root: section(title, element('ul', 'links', items)), update: () => {} }];
}

function titled(title: string, view: LiveView): LiveView {
  return { root: section(title, view.root), update: (now) => view.update(now) };
}

function folded(title: string, view: LiveView): LiveView {
  const root = element('details', {}, element('summary', {}, element('h3', {}, title)), view.root);
  return { root, update: (now) => view.update(now) };
}
