import { verdictDiagram } from './app-diagram';
import { conclusion, scope, totals } from './conclusion';
import { diagnosis } from './drill';
import { findingList, notCheckedList } from './findings';
import { wordKey } from './key';
import { abridged, titled } from './lists';
import { queueTable } from './queue-table';
import { address, report, surroundings } from './report';
import { Matches, search } from './search';
import { prose } from './text';
import { hasFailed, pill } from './verdicts';
import { View } from './view';
import { formatCount, plural } from '../../../../common/text';
import { Diagram } from '../../../../pages/browser/diagram/diagram';
import { Child, element, wrappingName } from '../../../../pages/browser/dom';
import { QueueData } from '../data';

const MOST = { queues: 15, findings: 5, gaps: 5 };

/** The diagram of the whole app is kept, since it takes the longest to lay out. */
let wholeApp: Diagram | undefined;

export function overview(isForPrint: boolean): View {
  const { q: query = '', queue: missing } = address.current;
  const isSearch = query.trim() !== '';
  const matches = search(query);
  const { queues, findings, notChecked } = matches;
  const limit = (nouns: keyof typeof MOST) => ({ nouns, most: MOST[nouns], isForPrint });
  const diagram = isSearch ? verdictDiagram(surroundings.of(...queues.map(({ id }) => id))) : diagramOfWholeApp();
  const hasBoxes = isSearch ? queues.length > 0 : report.graph.nodes.length > 0;

  const missingQueue = `This report has no queue “${missing}”. It may be gone, or left out by --queue.`;

  const content = [
    missing !== undefined && notice(missingQueue),
    element(
      'div',
      'lead',
      element('h2', { tabindex: '-1' }, conclusion()),
      element('p', 'muted', prose(scope())),
      totals(),
    ),
    isSearch ? searchResult(query, matches) : queues.length > 0 && worstFailure(queues[0]),
    queues.length > 0 &&
      titled(
        'Queues',
        'The most harmful first',
        abridged(queues, limit('queues'), (shown) => queueTable(shown, queues)),
        wordKey(
          queues.flatMap(({ drills }) => drills),
          isForPrint || queues[0].drills[0].verdict !== 'pass',
        ),
      ),
    findings.length > 0 &&
      titled(
        'Findings',
        `${formatCount(findings.length)} from check`,
        abridged(findings, limit('findings'), findingList),
      ),
    notChecked.length > 0 &&
      titled('Not checked', 'No drill or rule could judge these', abridged(notChecked, limit('gaps'), notCheckedList)),
    report.takenOnTrust.length > 0 && titled('Taken on trust', 'From the settings', sentenceList(report.takenOnTrust)),
    hasBoxes && titled('Where messages go', '', element('div', 'card padded', diagram.root)),
  ];
  return { content, diagram };
}

/** The parts with the most harmed queues come first. */
function diagramOfWholeApp(): Diagram {
  const ranks = new Map(report.queues.map(({ id }, rank) => [id, rank]));
  const rankOf = ({ id }: { id: string }): number => ranks.get(id) ?? ranks.size;
  const { nodes, lines } = report.graph;
  return (wholeApp ??= verdictDiagram({ nodes: nodes.toSorted((a, b) => rankOf(a) - rankOf(b)), lines }));
}

function worstFailure(queue: QueueData): Child {
  const [drill] = queue.drills;
  if (!hasFailed(drill)) return undefined;
  const link = { href: address.link({ queue: queue.id, drill: drill.name }), 'data-place': 'worst' };
  const heading = element('h4', {}, element('a', link, wrappingName(queue.label), ` fails ${drill.name}`));
  const card = element(
    'article',
    `card drill ${drill.verdict}`,
    element('header', {}, heading, pill(drill)),
    diagnosis(drill),
  );
  return titled('Start here', drill.impact!, card);
}

function searchResult(query: string, { queues, findings }: Matches): HTMLElement {
  const counts = `${formatCount(queues.length)} of ${plural(report.queues.length, 'queue')}`;
  const clear = element('a', { href: address.link({ q: undefined }) }, 'Clear the search');
  return notice(`“${query}” matches ${counts} and ${plural(findings.length, 'finding')}. `, clear);
}

function notice(text: string, action?: Child): HTMLElement {
  return element('p', { class: 'notice', role: 'status' }, prose(text), action);
}

function sentenceList(sentences: readonly string[]): HTMLElement {
  return element(
    'ul',
    'card rows',
    sentences.map((sentence) => element('li', {}, prose(sentence))),
  );
}
