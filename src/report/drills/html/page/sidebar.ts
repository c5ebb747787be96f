import { currentAddress, linkTo } from './address';
import { element, fill } from '../../../../pages/browser/dom';
import { hasFailed, inUsualOrder, mark } from './verdicts';
import { plural } from '../../../../common/text';
import { FlowNode, PageData, QueueData } from '../data';

/** The search box and the list of queues. The list is one tab stop; the arrow keys move within it. */
export class Sidebar {
  readonly root: HTMLElement;
  private readonly search = element('input', {
    type: 'search',
    placeholder: 'Search  ( / )',
    'aria-label': 'Search queues, functions, topics and rules',
  });
  private readonly failingOnly = element('input', { type: 'checkbox' });
  private readonly count = element('span', { role: 'status' });
  private readonly list = element('nav', { 'aria-label': 'Queues' });

  constructor(
    private readonly data: PageData,
    onFilter: () => void,
  ) {
    const filters = element(
      'div',
      'filters',
      this.search,
      element('label', {}, this.failingOnly, 'Failing only'),
      this.count,
    );
    this.root = element('aside', {}, filters, this.list);
    filters.addEventListener('input', () => {
      this.draw();
      onFilter();
    });
    this.root.addEventListener('keydown', (event) => this.onKey(event));
    document.addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target === this.search || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.search.select();
      this.search.focus();
    });
    this.draw();
  }

  public matching(): QueueData[] {
    const words = this.search.value.toLowerCase().split(/\s+/);
    return this.data.queues.filter((queue) => {
      const text = this.searchable(queue);
      return words.every((word) => text.includes(word)) && (!this.failingOnly.checked || queue.drills.some(hasFailed));
    });
  }

  /** Marks the link to what the page shows. */
  public followAddress(): void {
    const { queue } = currentAddress();
    const links = this.links();
    const current = links.find((link) => link.getAttribute('href') === linkTo(queue === undefined ? {} : { queue }));
    for (const link of links) {
      link.ariaCurrent = link === current ? 'page' : null;
      link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
    }
  }

  private searchable(queue: QueueData): string {
    const labels = (node: FlowNode): string[] => [
      node.kind === 'absent' ? '' : node.label,
      ...(node.next ?? []).flatMap(labels),
    ];
    const rules = queue.findings.map((index) => this.data.findings[index].rule);
    return [...[queue.flow, ...queue.producers].flatMap(labels), queue.place, ...rules].join(' ').toLowerCase();
  }

  private draw(): void {
    const queues = this.matching();
    const all = plural(this.data.queues.length, 'queue');
    fill(this.count, queues.length < this.data.queues.length ? `${queues.length} of ${all}` : all);
    fill(
      this.list,
      element('a', { href: linkTo({}), class: 'home' }, 'Overview'),
      queues.map((queue) => queueLink(queue, this.data.drillNames)),
    );
    this.followAddress();
  }

  private links(): HTMLAnchorElement[] {
    return [...this.list.querySelectorAll('a')];
  }

  private onKey(event: KeyboardEvent): void {
    const links = this.links();
    const index = links.findIndex((link) => link === event.target);
    const fromSearch: Record<string, number> = event.target === this.search ? { ArrowDown: 1, Enter: 1 } : {};
    const moves = index < 0 ? fromSearch : { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: links.length - 1 };
    const link = links[moves[event.key]];
    if (!link) return;
    event.preventDefault();
    link.focus();
    link.click();
  }
}

function queueLink(queue: QueueData, drillNames: readonly string[]): HTMLElement {
  const label = element('span', { class: 'name', title: queue.label }, queue.label);
  const marks = inUsualOrder(queue, drillNames).map(({ name, verdict }) => mark(verdict, `${name}: ${verdict}`));
  return element('a', { href: linkTo({ queue: queue.id }) }, label, element('span', 'marks', marks));
}
