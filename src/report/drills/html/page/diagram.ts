import { linkTo } from './address';
import { Child, element } from '../../../../pages/browser/dom';
import { mark, worstVerdict } from './verdicts';
import { groupBy } from '../../../../common/group-by';
import { FlowNode, QueueData } from '../data';

/** Nested lists, which the style sheet joins with lines. Queues with the same producers share them. */
export function diagram(queues: readonly QueueData[]): HTMLElement {
  const byProducers = groupBy(queues, ({ id, producers }) =>
    producers[0].kind === 'absent' ? id : JSON.stringify(producers),
  );
  const groups = [...byProducers.values()].map(group);
  return element('div', { class: 'diagram card', role: 'group', 'aria-label': 'Where messages go' }, groups);
}

function group(queues: readonly QueueData[]): HTMLElement {
  const producers = queues[0].producers.map((producer) => element('li', {}, box(producer)));
  const flows = queues.map((queue) => element('li', {}, queueNode(queue), branches(queue.flow)));
  return element('div', 'flow', element('ul', 'sources', producers), element('ul', 'branches', flows));
}

function box(node: FlowNode): HTMLElement {
  return element('div', `node ${node.kind}`, text(node));
}

function queueNode(queue: QueueData): HTMLElement {
  const verdict = worstVerdict(queue);
  return element(
    'a',
    { class: `node queue ${verdict}`, href: linkTo({ queue: queue.id }) },
    text(queue.flow),
    mark(verdict),
  );
}

function branches({ next = [] }: FlowNode): Child {
  const branch = (node: FlowNode): HTMLElement => element('li', `to-${node.kind}`, box(node), branches(node));
  return next.length > 0 && element('ul', 'branches', next.map(branch));
}

function text({ caption, label, detail, alarms }: FlowNode): Child {
  const alarmClass = `detail alarms ${alarms?.routed ? 'routed' : 'silent'}`;
  return [
    element('span', 'caption', caption),
    element('strong', { title: label }, label),
    detail && element('span', { class: 'detail', title: detail }, detail),
    alarms && element('span', { class: alarmClass, title: alarms.text }, alarms.text),
  ];
}
