import { BoxSizes, Placement } from './placement';
import { groupBy } from '../../../common/group-by';
import { AppGraph, carriesFailures, GraphLine } from '../../graph/graph';

/** The room for lines, to the left of the boxes. */
export const COLUMN_MARGIN = 52;
const ROW_GAP = 10;
const ARROW_ROOM = 16;
const LANE_WIDTH = 9;
/** How far from the top of a box lines arrive, and from its bottom they leave. */
const INSET = 14;

/** For a phone: one box under the other, with the lines in lanes beside them. */
export function columnLayout(part: AppGraph, sizes: BoxSizes): Placement {
  const tops = new Map<string, number>();
  let height = 0;
  for (const id of inFlowOrder(part)) {
    tops.set(id, height);
    height += sizes.heightOf(id) + ROW_GAP;
  }
  const startOf = (line: GraphLine): number =>
    tops.get(line.from)! + sizes.heightOf(line.from) - (carriesFailures(line) ? INSET : 2 * INSET) + 4;
  const endOf = (line: GraphLine): number => tops.get(line.to)! + (carriesFailures(line) ? INSET + 8 : INSET - 2);

  const lanes = assignLanes(part.lines, (line) => [startOf(line), endOf(line)]);
  const laneWidth = Math.min(LANE_WIDTH, (COLUMN_MARGIN - ARROW_ROOM - 2) / Math.max(1, ...lanes.values()));
  const paths = part.lines.map((line) => {
    const x = COLUMN_MARGIN - ARROW_ROOM - lanes.get(line)! * laneWidth;
    const [start, end] = [startOf(line), endOf(line)];
    const turn = end > start ? 5 : -5;
    const down = `H${x + 5} Q${x},${start} ${x},${start + turn} V${end - turn} Q${x},${end} ${x + 5},${end}`;
    return [line, `M${COLUMN_MARGIN},${start} ${down} H${COLUMN_MARGIN}`] as const;
  });
  const corners = new Map([...tops].map(([id, y]) => [id, { x: COLUMN_MARGIN, y }]));
  return { width: COLUMN_MARGIN + sizes.width, height: height - ROW_GAP, corners, paths: new Map(paths) };
}

/** Each node after all that feed it, and as soon after them as it can be. A loop is entered at its first node. */
export function inFlowOrder({ nodes, lines }: AppGraph): string[] {
  const linesOutOf = groupBy(lines, ({ from }) => from);
  const waitingFor = new Map([...groupBy(lines, ({ to }) => to)].map(([id, into]) => [id, into.length]));
  const order = new Set<string>();
  const visit = (id: string): void => {
    if (order.has(id)) return;
    order.add(id);
    for (const { to } of linesOutOf.get(id) ?? []) {
      waitingFor.set(to, waitingFor.get(to)! - 1);
      if (waitingFor.get(to) === 0) visit(to);
    }
  };
  for (const { id } of nodes) if (!waitingFor.has(id)) visit(id);
  for (const { id } of nodes) visit(id);
  return [...order];
}

/** Lines share a lane only where they share their start or their end, so that a lane never suggests a false path. */
function assignLanes(lines: readonly GraphLine[], endsOf: (line: GraphLine) => number[]): Map<GraphLine, number> {
  const [outOf, into] = [groupBy(lines, ({ from }) => from), groupBy(lines, ({ to }) => to)];
  const bundles = groupBy(lines, (line) => {
    const joinsAtEnd = into.get(line.to)!.length > outOf.get(line.from)!.length;
    return JSON.stringify([joinsAtEnd, joinsAtEnd ? line.to : line.from, carriesFailures(line)]);
  });
  const spans = [...bundles.values()].map((bundle) => {
    const ends = bundle.flatMap(endsOf);
    return { bundle, top: Math.min(...ends), bottom: Math.max(...ends) };
  });

  const taken: (typeof spans)[] = [];
  const lanes = new Map<GraphLine, number>();
  for (const span of spans.sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const free = taken.findIndex((lane) => lane.every(({ top, bottom }) => bottom < span.top || top > span.bottom));
    const lane = free >= 0 ? free : taken.push([]) - 1;
    taken[lane].push(span);
    for (const line of span.bundle) lanes.set(line, lane);
  }
  return lanes;
}
