import { carriesFailures, GraphLine, GraphLineKind } from '../../graph/graph';
import { element, svgElement } from '../dom';

/** The looks that a line can have, and what each means. */
const LOOKS = {
  usual: 'Messages',
  sending: 'Code that may send',
  failures: 'Failed messages',
  denied: 'Denied',
  off: 'Switched off',
};

const VERBS: Readonly<Record<GraphLineKind, string>> = {
  delivery: 'Delivers to',
  polling: 'Is consumed by',
  sending: 'May send to',
  redrive: 'Redrives to',
  undeliverable: 'Puts what it cannot deliver in',
  failure: 'Puts its failures in',
};

function lookOf(line: GraphLine): keyof typeof LOOKS {
  if (line.blocked) return line.blocked;
  if (carriesFailures(line)) return 'failures';
  return line.kind === 'sending' ? 'sending' : 'usual';
}

export function describeLine({ kind, blocked }: GraphLine, targetLabel: string): string {
  return `${VERBS[kind]} ${targetLabel}${blocked ? ` (${LOOKS[blocked].toLowerCase()})` : ''}.`;
}

export function linePath(line: GraphLine): SVGPathElement {
  const look = lookOf(line);
  const { from, to } = line;
  return svgElement('path', {
    class: `wire ${look}`,
    'marker-end': `url(#arrow-${look})`,
    'data-from': from,
    'data-to': to,
  });
}

/** Adds the arrowheads that all the diagrams of a page share, once. */
export function defineArrowheads(): void {
  if (document.getElementById('arrow-usual')) return;
  const size = { markerWidth: 7, markerHeight: 8, refX: 7, refY: 4, orient: 'auto', markerUnits: 'userSpaceOnUse' };
  const markers = Object.keys(LOOKS).map((look) =>
    svgElement('marker', { id: `arrow-${look}`, class: look, ...size }, svgElement('path', { d: 'M0,0.5 7,4 0,7.5z' })),
  );
  document.body.append(svgElement('svg', { class: 'arrowheads', 'aria-hidden': 'true' }, markers));
}

/** Says what each look among these lines means. */
export function lineLegend(lines: readonly GraphLine[]): HTMLElement {
  const used = new Set<string>(lines.map(lookOf));
  const items = Object.entries(LOOKS)
    .filter(([look]) => used.has(look))
    .map(([look, meaning]) => {
      const sample = svgElement('path', { class: `wire ${look}`, d: 'M0,5 H26' });
      return element('li', {}, svgElement('svg', { width: 26, height: 10, 'aria-hidden': 'true' }, sample), meaning);
    });
  return element('ul', 'legend', items);
}
