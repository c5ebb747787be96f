/**
 * What a fault does to the messages, worst first. Every output ranks findings and failed drills in this order.
 *
 * - `broken`: it fails today. The deploy is refused, nothing is delivered or processed, or messages are exposed.
 * - `lost`: it works until a bad day, and then messages are lost, parked although healthy, or repeated.
 * - `unseen`: something can go wrong, and nobody is told in time.
 * - `margin`: it holds, with less room than it should have.
 */
const IMPACTS = ['broken', 'lost', 'unseen', 'margin'] as const;
export type Impact = (typeof IMPACTS)[number];

/** For sorting, with the worst first. */
export function compareImpacts(first: Impact, second: Impact): number {
  return IMPACTS.indexOf(first) - IMPACTS.indexOf(second);
}
