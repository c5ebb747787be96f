/** A function that works its value out when it is first called, and then keeps it. */
export function once<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
