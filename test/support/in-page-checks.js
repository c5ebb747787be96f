/** The part of page-checks.ts that runs in the browser. */

/** Lines of text may touch, and rounding moves an edge by a pixel. */
const SLACK = 2;

function overlap(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return across > SLACK && down > SLACK;
}

function holds(outer, inner) {
  const fitsAcross = inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK;
  return fitsAcross && inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
}

/** Each pair of the items whose rectangles overlap. */
function overlappingPairs(items) {
  const sorted = items.toSorted((a, b) => a.rect.top - b.rect.top);
  return sorted.flatMap((item, index) => {
    const pairs = [];
    for (let next = index + 1; sorted[next]?.rect.top < item.rect.bottom; next++) {
      if (overlap(item.rect, sorted[next].rect)) pairs.push([item, sorted[next]]);
    }
    return pairs;
  });
}

/** Every line of every visible piece of text. */
function linesOfText() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const lines = [];
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() === '' || !parentElement.checkVisibility({ visibilityProperty: true })) continue;
    range.selectNode(walker.currentNode);
    for (const rect of range.getClientRects()) lines.push({ text: data.trim(), holder: parentElement, rect });
  }
  return lines;
}

/**
 * `frames` are the ancestors that clip the element or draw a border round it, up to one that scrolls. `layer` is the
 * nearest that floats over the page or scrolls, since text may pass under such a thing.
 */
const surroundingsCache = new Map();
function surroundingsOf(element) {
  if (element === document.body) return { frames: [], layer: element };
  if (!surroundingsCache.has(element)) {
    const { overflowX, overflowY, position, borderRightWidth } = getComputedStyle(element);
    const outer = surroundingsOf(element.parentElement);
    const hasMore = element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight;
    const scrolls = /auto|scroll/.test(overflowX + overflowY) && hasMore;
    const isFrame = overflowX !== 'visible' || borderRightWidth !== '0px';
    const frames = isFrame ? [...outer.frames, element.getBoundingClientRect()] : outer.frames;
    const layer = scrolls || /sticky|fixed/.test(position) ? element : outer.layer;
    surroundingsCache.set(element, { frames: scrolls || position === 'fixed' ? [] : frames, layer });
  }
  return surroundingsCache.get(element);
}

function textFaults() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const lines = linesOfText();
  const cut = lines.filter(({ holder, rect }) => !surroundingsOf(holder).frames.every((frame) => holds(frame, rect)));
  const overlapping = overlappingPairs(lines).filter(
    ([a, b]) => a.holder !== b.holder && surroundingsOf(a.holder).layer === surroundingsOf(b.holder).layer,
  );
  return [
    ...(scrollWidth > clientWidth ? [`The page is ${scrollWidth} px wide, in a window of ${clientWidth}`] : []),
    ...cut.map(({ text }) => `"${text}" is cut, or sticks out of its box`),
    ...overlapping.map(([a, b]) => `"${a.text}" overlaps "${b.text}"`),
  ];
}

function diagramFaults() {
  return [...document.querySelectorAll('.diagram .canvas')].flatMap((canvas) => {
    const boxes = [...canvas.querySelectorAll('.box')].map((box) => {
      const { offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight } = box;
      return { id: box.dataset.node, rect: { left, top, right: left + offsetWidth, bottom: top + offsetHeight } };
    });
    const overlapping = overlappingPairs(boxes).map(([a, b]) => `${a.id} overlaps ${b.id}`);
    return [...overlapping, ...[...canvas.querySelectorAll('.wire')].flatMap((wire) => wireFaults(wire, boxes))];
  });
}

function wireFaults(wire, boxes) {
  const SAMPLES = 12;
  const { from, to } = wire.dataset;
  const length = wire.getTotalLength();
  const points = Array.from({ length: SAMPLES + 1 }, (_, step) => wire.getPointAtLength((length * step) / SAMPLES));
  const isWithin = ({ rect }, { x, y }, margin) =>
    x >= rect.left - margin && x <= rect.right + margin && y >= rect.top - margin && y <= rect.bottom + margin;
  const touches = (id, point) => boxes.some((box) => box.id === id && isWithin(box, point, SLACK));
  const crossed = boxes.find((box) => points.some((point) => isWithin(box, point, -SLACK)));
  return [
    ...(touches(from, points[0]) && touches(to, points.at(-1)) ? [] : [`The line from ${from} to ${to} misses a box`]),
    ...(crossed ? [`The line from ${from} to ${to} crosses ${crossed.id}`] : []),
  ];
}
