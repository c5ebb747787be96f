import { Box } from './box';
import { COLUMN_MARGIN, columnLayout } from './column-layout';
import { flowLayout } from './flow-layout';
import { linePath } from './lines';
import { Placement } from './placement';
import { AppGraph, GraphLine } from '../../graph/graph';
import { element, svgElement } from '../dom';

const BOX_WIDTH = { usual: 244, least: 156 };
const COLUMN_GAP = { usual: 64, least: 36 };
/** With less room than this, a part is drawn as one column. With more, one that cannot fit scrolls sideways. */
const NARROW_SCREEN = 620;

/**
 * One connected part of the diagram. Laying out takes three steps, so that the browser measures all parts at once:
 * `prepare` sets the width of the boxes, `measure` reads their heights, and `place` moves them.
 */
export class PartView {
  readonly root: HTMLElement;
  readonly paths: ReadonlyMap<GraphLine, SVGPathElement>;
  private readonly canvas: HTMLElement;
  private boxWidth = 0;
  private gap = 0;
  private isColumn = false;
  private placement?: Placement;
  /** How many boxes wide it is from left to right. Known once it has been laid out that way. */
  private columns?: number;

  constructor(
    private readonly part: AppGraph,
    private readonly boxes: ReadonlyMap<string, Box>,
  ) {
    this.paths = new Map(part.lines.map((line) => [line, linePath(line)]));
    const wires = svgElement('svg', { 'aria-hidden': 'true' }, [...this.paths.values()]);
    this.canvas = element(
      'div',
      'canvas',
      wires,
      [...boxes.values()].map(({ root }) => root),
    );
    this.root = element('div', 'part', this.canvas);
  }

  /** Returns whether the part has to be laid out again to suit this much room. */
  public prepare(room: number): boolean {
    const isColumn = room < NARROW_SCREEN;
    const columns = this.columns ?? 1;
    const fits = columns * BOX_WIDTH.usual + (columns - 1) * COLUMN_GAP.usual <= room;
    const gap = fits ? COLUMN_GAP.usual : COLUMN_GAP.least;
    const share = Math.floor((room - (columns - 1) * gap) / columns);
    const width = isColumn ? room - COLUMN_MARGIN : Math.max(BOX_WIDTH.least, Math.min(BOX_WIDTH.usual, share));
    if (width === this.boxWidth && gap === this.gap && isColumn === this.isColumn) return false;
    [this.boxWidth, this.gap, this.isColumn] = [width, gap, isColumn];
    this.canvas.style.setProperty('--box-width', `${width}px`);
    return true;
  }

  public measure(): void {
    const heights = new Map([...this.boxes].map(([id, { root }]) => [id, root.offsetHeight]));
    const sizes = { width: this.boxWidth, heightOf: (id: string) => heights.get(id)! };
    this.placement = this.isColumn ? columnLayout(this.part, sizes) : flowLayout(this.part, sizes, this.gap);
    if (!this.isColumn) this.columns = Math.round((this.placement.width + this.gap) / (this.boxWidth + this.gap));
  }

  public place(): void {
    const { width, height, corners, paths } = this.placement!;
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    for (const [id, { x, y }] of corners) {
      Object.assign(this.boxes.get(id)!.root.style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
    }
    for (const [line, path] of paths) this.paths.get(line)!.setAttribute('d', path);
  }
}
