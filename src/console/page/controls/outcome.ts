import { Child, element, fill } from '../../../pages/browser/dom';
import { live } from '../live';

/** Carries out what the user asks for, one thing at a time, and says beside the control how it went. */
export class Outcome {
  readonly root = element('p', { class: 'outcome', role: 'status' });
  private isBusy = false;

  /** @param work Gives the words for its success, if it needs any. */
  public async run(work: () => Promise<Child | void>): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    const control = document.activeElement?.closest('button');
    control?.setAttribute('aria-busy', 'true');
    try {
      const words = await work();
      this.show(words ?? undefined, 'outcome');
      void live.refresh().catch(() => {});
    } catch (error) {
      this.show((error as Error).message, 'outcome refused');
    } finally {
      this.isBusy = false;
      control?.removeAttribute('aria-busy');
    }
  }

  private show(words: Child, className: string): void {
    this.root.className = className;
    fill(this.root, words);
  }
}
