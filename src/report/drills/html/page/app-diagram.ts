import { address, queuesById } from './report';
import { search } from './search';
import { gravestDrill, pill } from './verdicts';
import { Diagram } from '../../../../pages/browser/diagram/diagram';
import { Child, element } from '../../../../pages/browser/dom';
import { AppGraph, GraphNode } from '../../../../pages/graph/graph';

/** The diagram, with each drilled queue's worst verdict in its box. */
export function verdictDiagram(graph: AppGraph): Diagram {
  return new Diagram(graph, { label: 'Where messages go', onSelect: open, note: verdictOf });
}

function verdictOf({ id }: GraphNode): Child {
  const queue = queuesById.get(id);
  if (!queue) return undefined;
  const { name, verdict, words } = gravestDrill(queue);
  const text = verdict === 'pass' ? 'pass' : `${name}: ${words.join(', ')}`;
  return element('span', 'verdict', pill({ verdict, words: [text] }));
}

/** A drilled queue has a view of its own. Anything else leads to the queue that it serves, or to a search for it. */
function open({ id, label }: GraphNode): void {
  const served = queuesById.has(id) ? [queuesById.get(id)!] : search(label).queues;
  const isElsewhere = served.length === 1 && served[0].id !== address.current.queue;
  if (isElsewhere) address.go({ queue: served[0].id, drill: undefined });
  else address.go({ queue: undefined, drill: undefined, q: label });
}
