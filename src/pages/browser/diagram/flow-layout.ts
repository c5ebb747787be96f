import { Graph, layout, Point } from '@dagrejs/dagre';
import { FAILURE_OFFSET, LineRouter } from './line-router';
import { BoxSizes, Placement } from './placement';
import { AppGraph, carriesFailures } from '../../graph/graph';

const ROW_GAP = 14;
const LINE_GAP = 10;

/** Lays a part out from left to right, in the direction of its messages. */
export function flowLayout({ nodes, lines }: AppGraph, sizes: BoxSizes, columnGap: number): Placement {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', align: 'UL', ranksep: columnGap, nodesep: ROW_GAP, edgesep: LINE_GAP });
  // Ids are users' text, which dagre would use as the keys of objects.
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  // Where the order makes no difference to crossings, dagre puts what it was given last at the top.
  for (const [id, key] of [...keys].reverse()) graph.setNode(key, { width: sizes.width, height: sizes.heightOf(id) });
  const edges = lines.map((line, index) => ({ v: keys.get(line.from)!, w: keys.get(line.to)!, name: `e${index}` }));
  for (const [index, line] of [...lines.entries()].reverse()) {
    if (line.from !== line.to) graph.setEdge(edges[index], { weight: carriesFailures(line) ? 1 : 3 });
  }
  layout(graph);

  const half = sizes.width / 2;
  const router = new LineRouter(lines, half);
  const centreOf = (id: string): Point => graph.node(keys.get(id)!);
  const paths = lines.map((line, index) => {
    const offset = carriesFailures(line) ? FAILURE_OFFSET : 0;
    const [from, to] = [line.from, line.to].map(centreOf).map(({ x, y }) => ({ x, y: y + offset }));
    if (line.from === line.to) return [line, `M${from.x + half},${from.y - 8} c24,0 24,16 0,16`] as const;
    // After its first point, dagre gives one in each gap that a line crosses and one in each column, by turns.
    const inColumns = (graph.edge(edges[index]).points as Point[]).slice(1, -1).filter((_, step) => step % 2 === 1);
    return [line, router.pathThrough(line, [from, ...inColumns, to])] as const;
  });
  const corners = nodes.map(({ id }) => {
    const { x, y } = centreOf(id);
    return [id, { x: x - half, y: y - sizes.heightOf(id) / 2 }] as const;
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, corners: new Map(corners), paths: new Map(paths) };
}
