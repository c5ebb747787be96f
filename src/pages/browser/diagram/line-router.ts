import { Point } from '@dagrejs/dagre';
import { addTo, groupBy } from '../../../common/group-by';
import { carriesFailures, GraphLine } from '../../graph/graph';

/** How far below the middle of a box its failures leave and arrive, so that they do not hide the usual path. */
export const FAILURE_OFFSET = 12;
/** This many lines of one sort that leave a box, or reach it, share a trunk. As curves they would make a blot. */
const LINES_FOR_TRUNK = 3;
/** Where trunks stand, as shares of a gap's width. No two share a place, which would suggest false paths. */
const TRUNK_PLACES = [0.45, 0.25, 0.65];
const CORNER = 6;

const startOf = (line: GraphLine): string => `from ${carriesFailures(line)} ${line.from}`;
const endOf = (line: GraphLine): string => `to ${carriesFailures(line)} ${line.to}`;

/** Draws lines from left to right. A line runs level through each column and bends only in the gaps between them. */
export class LineRouter {
  private readonly bundles: ReadonlyMap<string, GraphLine[]>;
  private readonly trunksByGap = new Map<number, string[]>();

  /** @param half Half the width of a box. */
  constructor(
    lines: readonly GraphLine[],
    private readonly half: number,
  ) {
    this.bundles = new Map([...groupBy(lines, startOf), ...groupBy(lines, endOf)]);
  }

  /** @param stops The middles of the line's two boxes, and of each column between them. */
  public pathThrough(line: GraphLine, stops: readonly Point[]): string {
    const last = stops.length - 1;
    const isBackward = stops[last].x < stops[0].x;
    const reach = isBackward ? -this.half : this.half;
    // A line that runs back is drawn higher, since there is often one the other way between the same boxes.
    const points = stops.map(({ x, y }, step) => ({ x, y: isBackward && step % last === 0 ? y - FAILURE_OFFSET : y }));

    const crossings = points.slice(1).map(({ x, y }, step) => {
      const [from, to] = [
        { x: points[step].x + reach, y: points[step].y },
        { x: x - reach, y },
      ];
      const bundles = [...(step === 0 ? [startOf(line)] : []), ...(step === last - 1 ? [endOf(line)] : [])];
      const place = isBackward ? undefined : this.trunkPlace(bundles, from.x);
      return `H${from.x} ${place === undefined ? curve(from, to) : elbow(from, to, place)}`;
    });
    return `M${points[0].x + reach},${points[0].y} ${crossings.join(' ')}`;
  }

  /** Undefined if none of these bundles is large enough for a trunk, or the gap has no room for another. */
  private trunkPlace(bundles: readonly string[], gap: number): number | undefined {
    const bundle = bundles.find((each) => this.bundles.get(each)!.length >= LINES_FOR_TRUNK);
    if (bundle === undefined) return undefined;
    if (!this.trunksByGap.get(gap)?.includes(bundle)) addTo(this.trunksByGap, gap, bundle);
    return TRUNK_PLACES[this.trunksByGap.get(gap)!.indexOf(bundle)];
  }
}

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
}

function elbow(from: Point, to: Point, place: number): string {
  if (Math.abs(to.y - from.y) < 2 * CORNER) return curve(from, to);
  const x = from.x + (to.x - from.x) * place;
  const turn = to.y > from.y ? CORNER : -CORNER;
  const out = `H${x - CORNER} Q${x},${from.y} ${x},${from.y + turn}`;
  return `${out} V${to.y - turn} Q${x},${to.y} ${x + CORNER},${to.y} H${to.x}`;
}
