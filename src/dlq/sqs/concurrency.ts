/** How many calls of one kind run at once. */
export const MAX_CALLS = 64;
/** How much message data those calls may carry. */
export const MAX_BYTES_IN_CALLS = 16 * 1024 * 1024;

/** Runs `work` on several items at once. After a failure it starts no more, lets the others end, and throws. */
export async function inParallel<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<void>,
  most = MAX_CALLS,
): Promise<void> {
  const remaining = items[Symbol.iterator]();
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (let next = remaining.next(); !next.done && errors.length === 0; next = remaining.next()) {
      await work(next.value);
    }
  };
  const workers = Array.from({ length: most }, () => worker().catch((error) => errors.push(error)));
  await Promise.all(workers);
  if (errors.length > 0) throw errors[0];
}
