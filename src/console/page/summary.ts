import { Figures } from './controls/figures';
import { redrawFor, setAttribute } from './controls/in-place';
import { LiveView, Snapshot } from './live';
import { firstFew, formatCount, plural, printable } from '../../common/text';
import type { QueueStatus } from '../../control/answers';
import { element } from '../../pages/browser/dom';

const NAMES_SHOWN = 2;

interface Headline {
  readonly tone: 'pass' | 'warning' | 'fail';
  readonly title: string;
  readonly detail: string;
}

/** What on-call would know, and the app's totals. */
export class Summary implements LiveView {
  readonly root: HTMLElement;
  private readonly pager = element('div', { role: 'status' });
  private readonly figures = new Figures<Snapshot>({
    Waiting: (now) => total(now, 'queue', ({ visible }) => visible),
    'In flight': (now) => total(now, 'queue', ({ inFlight }) => inFlight),
    'Dead letters': (now) => total(now, 'dead-letter-queue', ({ visible, inFlight }) => visible + inFlight),
  });

  constructor() {
    this.root = element('section', { class: 'summary card', 'aria-label': 'Summary' }, this.pager, this.figures.root);
  }

  public update(now: Snapshot): void {
    const headline = headlineOf(now);
    setAttribute(this.pager, 'class', `pager ${headline.tone}`);
    redrawFor(this.pager, headline, () => [
      element('span', 'beacon'),
      element('div', {}, element('h2', {}, headline.title), element('p', {}, printable(headline.detail))),
    ]);
    this.figures.show(now);
  }
}

function total(now: Snapshot, kind: string, count: (queue: QueueStatus) => number): string {
  const queues = now.map.graph.nodes.filter((node) => node.kind === kind).flatMap((node) => now.queue(node) ?? []);
  return formatCount(queues.reduce((sum, queue) => sum + count(queue), 0));
}

function headlineOf(now: Snapshot): Headline {
  const firing = now.firing.map(({ label }) => label);
  const page = now.events.findLast(({ kind, resource }) => kind === 'page' && firing.includes(resource));
  if (page) {
    const others = firing.length > 1 ? ` ${formatCount(firing.length)} alarms are firing.` : '';
    const detail = `${page.resource} ${page.text}.${others}`;
    return { tone: 'fail', title: `Paged at ${now.timeOfDay(page.at)}`, detail };
  }
  if (firing.length > 0) {
    const title = `${plural(firing.length, 'alarm is', 'alarms are')} firing`;
    return { tone: 'fail', title, detail: firstFew(firing, NAMES_SHOWN) };
  }
  const broken = [...now.state.queues, ...now.state.functions].filter(
    ({ consumer }) => consumer === 'failing' || consumer === 'stopped',
  );
  if (broken.length > 0) {
    const faults = broken.map(({ label, consumer }) => `${label} (${consumer})`);
    const detail = `The consumer is down on ${firstFew(faults, NAMES_SHOWN)}.`;
    return { tone: 'warning', title: 'Outage, and no alarm is firing', detail };
  }
  const { length } = now.state.alarms;
  if (length === 0) return { tone: 'warning', title: 'No alarms', detail: 'Nothing in this app can page anyone.' };
  return { tone: 'pass', title: 'No alarm is firing', detail: `Watching ${plural(length, 'alarm')}.` };
}
