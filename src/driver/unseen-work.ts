import { setTimeout as sleep } from 'node:timers/promises';

/** What Vitest puts on the global object. */
interface VitestGlobals {
  readonly __vitest_index__?: { readonly vi: { dynamicImportSettled(): Promise<void> } };
}

/** In real milliseconds. */
const GRACE = 250;

/**
 * Gives code that waits for nothing that the driver can see some real time to wake: it may wait for a native add-on, a
 * WebAssembly compilation or a real timer from before the test. It may also hang on purpose, so each function or worker
 * is waited for in vain only once.
 */
export class UnseenWork {
  private readonly hanging = new Set<string>();

  /**
   * Returns whether the wait ended.
   * @param waiting Gives the labels of the code that waits for something unseen.
   */
  public async wait(waiting: () => string[]): Promise<boolean> {
    const unexplained = (): string[] => waiting().filter((label) => !this.hanging.has(label));
    const before = unexplained().length;
    if (before === 0) return false;
    // Vitest fetches each imported module from another process, over a channel that is always open.
    await (globalThis as VitestGlobals).__vitest_index__?.vi.dynamicImportSettled();
    for (let waited = 0; waited < GRACE; waited++) {
      if (unexplained().length < before) return true;
      await sleep(1);
    }
    for (const label of unexplained()) this.hanging.add(label);
    return false;
  }
}
