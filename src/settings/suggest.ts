import { distance } from 'fastest-levenshtein';

const CHOICES_LISTED = 16;
/** Below this length, that one name holds another means nothing. */
const SHORTEST_PART = 4;

/** A sentence that names the nearest choice, or else lists the choices. It is empty if there are none. */
export function suggest(written: string, choices: readonly string[]): string {
  const distinct = [...new Set(choices)];
  const nearest = nearestTo(written, distinct);
  if (nearest) return `Did you mean ${nearest}?`;
  if (distinct.length === 0) return '';
  const listed = distinct.length > CHOICES_LISTED ? [...distinct.slice(0, CHOICES_LISTED), '…'] : distinct;
  return `Choose from: ${listed.join(', ')}.`;
}

/** Undefined if no choice is near. */
export function nearestTo(written: string, choices: readonly string[]): string | undefined {
  return choices
    .map((choice) => ({ choice, edits: distance(bare(written), bare(choice)) }))
    .filter(({ choice, edits }) => isNear(bare(written), bare(choice), edits))
    .sort((a, b) => a.edits - b.edits)[0]?.choice;
}

function isNear(written: string, choice: string, edits: number): boolean {
  const [shorter, longer] = [written, choice].sort((a, b) => a.length - b.length);
  return edits <= Math.max(2, longer.length / 3) || (shorter.length >= SHORTEST_PART && longer.includes(shorter));
}

/** `fail-on`, `fail_on` and `FailOn` are all as near as can be to `failOn`. */
function bare(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, '');
}
