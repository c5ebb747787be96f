import { address } from './address';
import { AppMap } from './app-map';
import { LiveView, Snapshot } from './live';
import { consumerStateOf } from './wording';
import { formatCount, plural } from '../../common/text';
import type { ConsumerMode, ConsumerStatus } from '../../control/answers';
import { BoxState } from '../../pages/browser/diagram/box';
import { Diagram } from '../../pages/browser/diagram/diagram';
import { button, element, fill } from '../../pages/browser/dom';
import { AppGraph, GraphNode } from '../../pages/graph/graph';
import { Surroundings } from '../../pages/graph/subgraphs';

const MESSAGE_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
/** In real milliseconds: how long the search waits for the next letter. */
const TYPING_PAUSE = 150;
/** A diagram with more boxes than this may not fit on the screen. */
const FEW_BOXES = 6;
const WORST_FIRST: readonly ConsumerMode[] = ['failing', 'stopped', 'stand-in', 'normal'];

/** The app's diagram with its figures as they change, and the search that narrows it. */
export class LiveDiagram implements LiveView {
  readonly root: HTMLElement;
  private readonly holder = element('div');
  private readonly search = element('input', {
    type: 'search',
    placeholder: 'Name or message ID',
    'aria-label': 'Find a resource by its name, or a message by its ID',
  });
  private readonly extent = element('span', 'muted');
  private readonly showAll = button('Show all', () => this.clearSearch(), { class: 'quiet' });
  private drawn?: { readonly map: AppMap; readonly query: string; readonly graph: AppGraph; diagram?: Diagram };
  private now?: Snapshot;

  constructor() {
    let pause: number | undefined;
    this.search.addEventListener('input', () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.onSearch(), TYPING_PAUSE);
    });
    const heading = element(
      'div',
      'heading',
      element('h2', {}, 'Your app'),
      element('p', {}, this.extent, this.showAll),
      this.search,
    );
    this.root = element('section', 'app', heading, this.holder);
  }

  /** Shows the search and the chosen box that the address names. */
  public followAddress(): void {
    this.search.value = address.current.q ?? '';
    if (this.now) this.update(this.now);
    this.drawn?.diagram?.select(address.current.node);
  }

  public update(now: Snapshot): void {
    this.now = now;
    const query = address.current.q ?? '';
    if (this.drawn?.map !== now.map || this.drawn.query !== query) this.draw(now, query);
    const { graph, diagram } = this.drawn!;
    for (const node of graph.nodes) diagram!.update(node.id, boxStateOf(node, now));
  }

  /** Brings one queue and its surroundings into view, by searching for it. */
  public narrowTo({ label }: GraphNode): void {
    if (this.now!.map.graph.nodes.length <= FEW_BOXES) return;
    this.search.value = label;
    this.onSearch();
  }

  private clearSearch(): void {
    this.search.value = '';
    this.onSearch();
    this.holder.querySelector<HTMLElement>('.box[tabindex="0"]')?.focus({ preventScroll: true });
  }

  private onSearch(): void {
    const text = this.search.value.trim();
    if (MESSAGE_ID.test(text)) return address.go({ message: text });
    address.replace({ q: this.search.value });
    if (this.now) this.update(this.now);
  }

  private draw(now: Snapshot, query: string): void {
    const { map } = now;
    const graph = matching(map.graph, query.trim().toLowerCase());
    this.drawn = { map, query, graph };
    const share = `${formatCount(graph.nodes.length)} of ${plural(map.graph.nodes.length, 'resource')}`;
    this.extent.textContent = query ? share : 'Choose a box to look inside.';
    this.showAll.hidden = !query;
    if (graph.nodes.length === 0) {
      const advice = query
        ? 'No resource has such a name.'
        : 'No queue or topic yet. One that you create appears here.';
      return fill(this.holder, element('p', 'empty', advice));
    }
    const focused = this.holder.querySelector<HTMLElement>('.box:focus')?.dataset.node;
    const diagram = new Diagram(graph, {
      label: 'The app',
      onSelect: ({ id }) => address.go({ node: id, message: undefined }),
      figureLabels: (node) => Object.keys(figuresOf(node, now)),
      showsAlarmStates: true,
    });
    this.drawn.diagram = diagram;
    fill(this.holder, diagram.root);
    diagram.layOut();
    diagram.select(address.current.node);
    if (focused) this.holder.querySelector<HTMLElement>(`[data-node="${CSS.escape(focused)}"]`)?.focus();
  }
}

function matching(graph: AppGraph, query: string): AppGraph {
  if (query === '') return graph;
  const exact = graph.nodes.filter(({ label }) => label.toLowerCase() === query);
  const found = exact.length > 0 ? exact : graph.nodes.filter(({ label }) => label.toLowerCase().includes(query));
  return new Surroundings(graph).of(...found.map(({ id }) => id));
}

/** By their labels, which depend on the graph alone. */
function figuresOf(node: GraphNode, now: Snapshot): Record<string, string> {
  const queue = now.queue(node);
  if (!queue) {
    const status = worstStatusOf(node, now);
    return status ? { State: consumerStateOf(status).word } : {};
  }
  const depths = { Waiting: formatCount(queue.visible), 'In flight': formatCount(queue.inFlight) };
  const hasConsumerBox = now.map.targetsOf(node, 'polling').length > 0;
  if (node.kind === 'dead-letter-queue' && !hasConsumerBox) return depths;
  const consumer = queue.consumer === 'normal' ? 'Yours' : consumerStateOf(queue).word;
  return { ...depths, Delayed: formatCount(queue.delayed), ...(!hasConsumerBox && { Consumer: consumer }) };
}

function boxStateOf(node: GraphNode, now: Snapshot): BoxState {
  const alarms = Object.fromEntries(node.alarms.map(({ id, arn }) => [id, now.alarm(arn)?.state ?? '']));
  const status = worstStatusOf(node, now);
  const holdsDeadLetters = node.kind === 'dead-letter-queue' && Boolean(now.queue(node)?.ledger.held);
  const usualTone = holdsDeadLetters ? 'caution' : status && consumerStateOf(status).tone;
  const isFiring = node.alarms.some(({ id, reaches }) => alarms[id] === 'ALARM' && reaches !== 'capacity');
  const tone = isFiring ? 'bad' : usualTone;
  return { figures: Object.values(figuresOf(node, now)), alarms, tone };
}

/** How the node does worst: on one of the queues that it consumes, or when it is invoked directly. */
function worstStatusOf(node: GraphNode, now: Snapshot): ConsumerStatus | undefined {
  const queues = now.map.sourcesOf(node, 'polling').flatMap((source) => now.queue(source) ?? []);
  const statuses = [queues, now.invoked(node) ?? []].flat();
  return statuses.sort((a, b) => WORST_FIRST.indexOf(a.consumer) - WORST_FIRST.indexOf(b.consumer))[0];
}
