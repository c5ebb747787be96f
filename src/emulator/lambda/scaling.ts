import { LAMBDA } from '../../aws/limits';
import { Clock } from '../clock';

/**
 * How many batches a mapping may work on at once. The limit grows while messages wait, and drops back to the floor
 * when the queue is empty.
 */
export class Scaling {
  private limit: number;
  private growing = false;
  private readonly floor: number;

  constructor(
    private readonly clock: Clock,
    floor: number,
    private readonly ceiling: number,
    private readonly onGrowth: () => void,
    private readonly perMinute: number = LAMBDA.pollersAddedPerMinute,
  ) {
    this.limit = this.floor = Math.min(floor, ceiling);
  }

  /** Whether so many batches may be open. If not, the limit is raised a second later, and `onGrowth` is called. */
  public allows(batches: number): boolean {
    if (batches <= this.limit) return true;
    if (!this.growing && this.limit < this.ceiling) {
      this.growing = true;
      this.clock.after(1, () => {
        this.growing = false;
        this.limit = Math.min(this.ceiling, this.limit + this.perMinute / 60);
        this.onGrowth();
      });
    }
    return false;
  }

  /** AWS documents that errors reduce concurrency, but not by how much. */
  public backOff(): void {
    this.limit = Math.max(this.floor, this.limit - 1);
  }

  public reset(): void {
    this.limit = this.floor;
  }
}
