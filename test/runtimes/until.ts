import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for something that another process does. Only the test's own timeout ends it. */
export async function until(holds: () => unknown): Promise<void> {
  while (!holds()) await sleep(10);
}
