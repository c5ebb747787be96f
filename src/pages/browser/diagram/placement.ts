import { GraphLine } from '../../graph/graph';

/** Where the boxes and lines of one connected part go, in pixels from its top left corner. */
export interface Placement {
  readonly width: number;
  readonly height: number;
  readonly corners: ReadonlyMap<string, { readonly x: number; readonly y: number }>;
  /** The `d` of an SVG path. */
  readonly paths: ReadonlyMap<GraphLine, string>;
}

/** All the boxes of a part are equally wide, and each is as tall as its text needs. */
export interface BoxSizes {
  readonly width: number;
  heightOf(id: string): number;
}
