/** Pieces of an app's graph. Nothing here needs Node, so a page's script can use it too. */
import { AppGraph, carriesFailures, GraphLine, GraphNode } from './graph';
import { groupBy, groupByEach } from '../../common/group-by';

/** The parts of the app that no line joins to each other, in the order of their first nodes. */
export function connectedParts({ nodes, lines }: AppGraph): AppGraph[] {
  const linesAt = groupByEach(lines, ({ from, to }) => [from, to]);
  const firstOfPart = new Map<string, string>();
  for (const { id } of nodes) {
    if (firstOfPart.has(id)) continue;
    const reached = new Set([id]);
    for (const each of reached) {
      firstOfPart.set(each, id);
      for (const { from, to } of linesAt.get(each) ?? []) reached.add(from).add(to);
    }
  }
  const linesByPart = groupBy(lines, ({ from }) => firstOfPart.get(from));
  const nodesByPart = groupBy(nodes, ({ id }) => firstOfPart.get(id));
  return [...nodesByPart].map(([first, own]) => ({ nodes: own, lines: linesByPart.get(first) ?? [] }));
}

/** Finds the surroundings of queues. It indexes the graph once, so each look-up costs only what it returns. */
export class Surroundings {
  private readonly nodes: ReadonlyMap<string, GraphNode>;
  private readonly linesInto: ReadonlyMap<string, GraphLine[]>;
  private readonly linesOutOf: ReadonlyMap<string, GraphLine[]>;
  private readonly undeliverableTo: ReadonlyMap<string | undefined, GraphLine[]>;

  constructor({ nodes, lines }: AppGraph) {
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.linesInto = groupBy(lines, ({ to }) => to);
    this.linesOutOf = groupBy(lines, ({ from }) => from);
    this.undeliverableTo = groupBy(lines, ({ meantFor }) => meantFor);
  }

  /** The queues with what feeds them, what consumes them, and every place where their failures end up. */
  public of(...queueIds: string[]): AppGraph {
    const lines = new Set(queueIds.flatMap((id) => this.linesAround(id)));
    const ids = new Set([...queueIds, ...[...lines].flatMap(({ from, to }) => [from, to])]);
    return { nodes: [...ids].flatMap((id) => this.nodes.get(id) ?? []), lines: [...lines] };
  }

  private linesAround(queueId: string): GraphLine[] {
    const into = (id: string): GraphLine[] => this.linesInto.get(id) ?? [];
    const relays = into(queueId).filter(({ from }) => ['topic', 'rule'].includes(this.nodes.get(from)!.kind));
    const undeliverable = this.undeliverableTo.get(queueId) ?? [];
    const lines = [...into(queueId), ...relays.flatMap(({ from }) => into(from)), ...undeliverable];

    const holders = new Set([queueId, ...undeliverable.map(({ to }) => to)]);
    for (const id of holders) {
      for (const line of this.linesOutOf.get(id) ?? []) {
        lines.push(line);
        if (carriesFailures(line)) holders.add(line.to);
      }
    }
    return lines;
  }
}
