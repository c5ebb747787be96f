/** The last minute up to `to` at which something holds. It holds at `from`, and never again once it has failed. */
export function lastMinuteWhen(holds: (minute: number) => boolean, from: number, to: number): number {
  if (holds(to)) return to;
  let [last, failing] = [from, to];
  while (failing - last > 1) {
    const middle = Math.floor((last + failing) / 2);
    if (holds(middle)) last = middle;
    else failing = middle;
  }
  return last;
}

/** How many of the items pass the test. Those that do must come first. */
export function countWhile<T>(items: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
