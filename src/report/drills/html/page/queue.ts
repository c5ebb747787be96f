import { verdictDiagram } from './app-diagram';
import { drillCard } from './drill';
import { findingList } from './findings';
import { titled } from './lists';
import { address, overviewLink, report, surroundings } from './report';
import { search } from './search';
import { factList, prose } from './text';
import { mark } from './verdicts';
import { View } from './view';
import { formatCount } from '../../../../common/text';
import { Child, element, wrappingName } from '../../../../pages/browser/dom';
import { DrillData, QueueData } from '../data';

/** One queue, with the chosen drill or else its most harmful. Paper gets all its drills. */
export function queueView(queue: QueueData, isForPrint: boolean): View {
  const wanted = address.current.drill;
  const chosen = queue.drills.find(({ name }) => name === wanted);
  const shown = chosen ?? queue.drills[0];
  const findings = queue.findings.map((index) => report.findings[index]).filter(({ isSetAside }) => !isSetAside);
  const diagram = verdictDiagram(surroundings.of(queue.id));
  diagram.select(queue.id);

  const content = [
    steps(queue),
    element(
      'div',
      'lead',
      element('h2', { tabindex: '-1' }, wrappingName(queue.label)),
      factList('settings', queue.settings),
      element('p', 'place', prose(queue.stack), ' · ', wrappingName(queue.place)),
    ),
    wanted !== undefined && !chosen && element('p', 'notice', prose(`No drill “${wanted}” ran on this queue.`)),
    drillTabs(queue, shown),
    (isForPrint ? queue.drills : [shown]).map((drill) => drillCard(drill, isForPrint)),
    titled('Where its messages go', '', element('div', 'card padded', diagram.root)),
    findings.length > 0 && titled('Findings', `${formatCount(findings.length)} from check`, findingList(findings)),
  ];
  return { content, diagram };
}

/** The way back, and the queues before and after this one among those that the search finds. */
function steps(queue: QueueData): HTMLElement {
  const { queues } = search(address.current.q);
  const position = queues.indexOf(queue);
  const step = (text: string, to: QueueData | undefined): Child =>
    to && element('a', { href: address.link({ queue: to.id, drill: undefined }) }, text);
  const neighbours = position >= 0 && [
    element('span', 'muted', `${formatCount(position + 1)} of ${formatCount(queues.length)}`),
    step('Previous', queues[position - 1]),
    step('Next', queues[position + 1]),
  ];
  const back = element('a', { href: overviewLink(), class: 'back' }, '← Overview');
  return element('nav', { class: 'steps', 'aria-label': 'Queues' }, back, neighbours);
}

function drillTabs(queue: QueueData, shown: DrillData): HTMLElement {
  const inUsualOrder = report.drillNames.flatMap((name) => queue.drills.filter((drill) => drill.name === name));
  const tabs = inUsualOrder.map((drill) => {
    const attributes = {
      href: address.link({ drill: drill.name }),
      class: drill.verdict,
      'aria-current': drill === shown ? 'true' : undefined,
      'data-place': `tab ${drill.name}`,
    };
    const outcome = element('span', 'outcome', mark(drill.verdict), drill.words.join(', '));
    return element('a', attributes, element('b', {}, drill.name), outcome);
  });
  return element('nav', { class: 'tabs', 'aria-label': 'Drills' }, tabs);
}
