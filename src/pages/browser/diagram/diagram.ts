import { Box, BoxOptions, BoxState } from './box';
import { inFlowOrder } from './column-layout';
import { defineArrowheads, describeLine, lineLegend } from './lines';
import { PartView } from './part-view';
import { groupBy, groupByEach } from '../../../common/group-by';
import { AppGraph, GraphLine, GraphNode } from '../../graph/graph';
import { connectedParts } from '../../graph/subgraphs';
import { element } from '../dom';

export interface DiagramOptions extends BoxOptions {
  /** What a screen reader calls the diagram. */
  readonly label: string;
  /** Called for a click, a tap, Enter or Space. */
  onSelect(node: GraphNode): void;
}

/**
 * An app's graph as boxes and lines. It is one tab stop: the up and down arrow keys go through all the boxes,
 * and the left and right ones follow the lines.
 */
export class Diagram {
  readonly root: HTMLElement;
  private readonly holder = element('div', 'parts');
  private readonly boxes = new Map<string, Box>();
  private readonly parts: PartView[];
  private readonly linesOutOf: ReadonlyMap<string, GraphLine[]>;
  private readonly linesInto: ReadonlyMap<string, GraphLine[]>;
  private readonly pathsAt: ReadonlyMap<string, (readonly [GraphLine, SVGPathElement])[]>;
  private tabStop?: Box;
  private selected?: Box;
  private traced: SVGPathElement[] = [];

  constructor(
    graph: AppGraph,
    private readonly options: DiagramOptions,
  ) {
    defineArrowheads();
    this.linesOutOf = groupBy(graph.lines, ({ from }) => from);
    this.linesInto = groupBy(graph.lines, ({ to }) => to);
    const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
    this.parts = connectedParts(graph).map((part) => {
      const boxes = new Map(inFlowOrder(part).map((id) => [id, this.addBox(nodes.get(id)!, nodes)]));
      return new PartView(part, boxes);
    });
    const paths = this.parts.flatMap((part) => [...part.paths]);
    this.pathsAt = groupByEach(paths, ([{ from, to }]) => [from, to]);

    this.holder.append(...this.parts.map(({ root }) => root));
    const legend = graph.lines.length > 0 && lineLegend(graph.lines);
    this.root = element('div', { class: 'diagram', role: 'group', 'aria-label': options.label }, legend, this.holder);
    this.moveTabStop(this.boxes.values().next().value);
    new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.root);
  }

  /** Happens by itself when the diagram's width changes. Call it to have the final height at once, before scrolling. */
  public layOut(): void {
    const room = this.holder.clientWidth;
    if (room === 0) return;
    // The first round shows how many columns a part has, and the second narrows the boxes of one that is too wide.
    for (let round = 0; round < 2; round++) {
      const changed = this.parts.filter((part) => part.prepare(room));
      for (const part of changed) part.measure();
      for (const part of changed) part.place();
    }
  }

  /** Changes what a box shows. Nothing moves, and what is as it was costs nothing. */
  public update(id: string, state: BoxState): void {
    this.boxes.get(id)?.update(state);
  }

  /** Marks one box as the chosen one, or none. It does not call `onSelect`. */
  public select(id: string | undefined): void {
    this.selected?.root.removeAttribute('aria-current');
    this.selected = id === undefined ? undefined : this.boxes.get(id);
    this.selected?.root.setAttribute('aria-current', 'true');
    this.moveTabStop(this.selected);
  }

  private addBox(node: GraphNode, nodes: ReadonlyMap<string, GraphNode>): Box {
    const destinations = this.linesOutOf.get(node.id)?.map((line) => describeLine(line, nodes.get(line.to)!.label));
    const box = new Box(node, destinations?.join(' ') ?? '', this.options);
    box.root.addEventListener('click', () => this.options.onSelect(node));
    box.root.addEventListener('keydown', (event) => this.onKey(event, node.id));
    box.root.addEventListener('focus', () => this.moveTabStop(box));
    for (const event of ['pointerenter', 'focus']) box.root.addEventListener(event, () => this.trace(node.id));
    for (const event of ['pointerleave', 'blur']) box.root.addEventListener(event, () => this.trace(undefined));
    this.boxes.set(node.id, box);
    return box;
  }

  private moveTabStop(box: Box | undefined): void {
    if (!box) return;
    if (this.tabStop) this.tabStop.root.tabIndex = -1;
    box.root.tabIndex = 0;
    this.tabStop = box;
  }

  /** Brings out the lines of one box. */
  private trace(id: string | undefined): void {
    for (const path of this.traced) path.classList.remove('traced');
    this.traced = id === undefined ? [] : (this.pathsAt.get(id) ?? []).map(([, path]) => path);
    for (const path of this.traced) path.classList.add('traced');
  }

  private onKey(event: KeyboardEvent, id: string): void {
    const ids = [...this.boxes.keys()];
    const moves: Record<string, string | undefined> = {
      ArrowDown: ids[ids.indexOf(id) + 1],
      ArrowUp: ids[ids.indexOf(id) - 1],
      ArrowRight: this.linesOutOf.get(id)?.[0].to,
      ArrowLeft: this.linesInto.get(id)?.[0].from,
      Home: ids[0],
      End: ids.at(-1),
    };
    const next = moves[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.boxes.get(next)!.root.focus();
  }
}
