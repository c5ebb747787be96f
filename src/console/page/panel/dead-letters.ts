import { formatCount, plural, printable } from '../../../common/text';
import type { ReplayStatus } from '../../../control/answers';
import { button, element, setText } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { post } from '../api';
import { confirmed, field } from '../controls/inputs';
import { Outcome } from '../controls/outcome';
import { LiveView, Snapshot } from '../live';

export function replayControls(queue: GraphNode, first: Snapshot): LiveView {
  const outcome = new Outcome();
  const progress = element('p', 'muted');
  const destination = element('select', {}, destinationsOf(queue, first));
  const replay = async (): Promise<void> => {
    await post('replay', { queue: queue.arn, to: destination.value || undefined });
  };
  const start = button('Replay', () => void outcome.run(replay), { class: 'primary' });
  return {
    root: element(
      'div',
      'stack',
      element('div', 'buttons', field('Send them to', destination), start),
      progress,
      outcome.root,
    ),
    update: (now) => setText(progress, describeReplay(now.queue(queue)!.replay, now.state.speed)),
  };
}

/** The likeliest first: where they came from, or the queue that a topic or rule could not deliver to. */
function destinationsOf(queue: GraphNode, now: Snapshot): HTMLElement[] {
  const { map } = now;
  const meantFor = new Set(map.linesInto(queue).map((line) => line.meantFor));
  const alike = map.graph.nodes.filter(
    (node) => node.kind === 'queue' && now.queue(node)?.fifo === now.queue(queue)!.fifo,
  );
  const ranked = alike.toSorted((a, b) => Number(meantFor.has(b.id)) - Number(meantFor.has(a.id)));
  const options = ranked.map(({ arn, label }) => element('option', { value: arn }, printable(label)));
  if (map.sourcesOf(queue, 'redrive').length === 0) return options;
  return [new Option('Where they came from', ''), ...options];
}

function describeReplay(replay: ReplayStatus | null, speed: number): string {
  if (!replay) return '';
  const { status, moved, toMove, failureReason } = replay;
  if (status === 'COMPLETED') return `The last replay moved ${plural(moved, 'message')}.`;
  const share = `${formatCount(moved)} of ${plural(toMove, 'message')}`;
  if (failureReason) return `The replay stopped after ${share}: ${failureReason}.`;
  return `Moved ${share}.${speed === 0 ? ' The rest follow when the clock moves.' : ''}`;
}

export function purgeButton(queue: GraphNode): HTMLElement {
  const outcome = new Outcome();
  const ask = async (): Promise<void> => {
    const consequence = 'Every message in it is deleted, and cannot be brought back.';
    if (!(await confirmed(`Purge ${printable(queue.label)}?`, consequence, 'Purge'))) return;
    await outcome.run(async () => {
      const { messages } = await post<{ messages: number }>('purge', { queue: queue.arn });
      return `Purged ${plural(messages, 'message')}.`;
    });
  };
  return element(
    'div',
    'purge',
    button('Purge', () => void ask()),
    outcome.root,
  );
}
