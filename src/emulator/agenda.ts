import { Heap } from 'heap-js';

/** An agenda with fewer items than this is never swept. */
const MIN_SWEEP = 1024;
/** To find more than one in so many of a heap's items, it is quicker to read them all. */
const SMALL_SHARE = 16;
/** An item that belongs among the first so many of the list is put in its place there. */
const FRONT = 48;

/**
 * A priority queue for items that mostly come last or nearly first, as messages and timers do. Those go into a sorted
 * list, at constant cost, and only the others go through a heap. An item is never searched for to be removed: once
 * `isLive` turns false it is skipped, and such items are swept out together whenever the agenda has doubled in size.
 */
export class Agenda<T> {
  private readonly inOrder: (T | undefined)[] = [];
  /** The index in `inOrder` of the first item that has not been taken. */
  private head = 0;
  private outOfOrder?: Heap<T>;
  private sweepAt = MIN_SWEEP;

  /** What `compare` reads must not change while the item is in the agenda, and a dead item must stay dead. */
  constructor(
    private readonly compare: (a: T, b: T) => number,
    private readonly isLive: (item: T) => boolean,
  ) {}

  private get slotsUsed(): number {
    return this.inOrder.length + (this.outOfOrder?.length ?? 0);
  }

  public push(item: T): void {
    const { inOrder } = this;
    const belongsAtEnd = this.head === inOrder.length || this.compare(inOrder[inOrder.length - 1]!, item) <= 0;
    if (belongsAtEnd) inOrder.push(item);
    else if (this.fitsInFront(item)) this.insertInFront(item);
    else (this.outOfOrder ??= new Heap(this.compare)).push(item);
    if (this.slotsUsed > this.sweepAt) this.sweep();
  }

  /** The first live item. */
  public peek(): T | undefined {
    const { inOrder, outOfOrder } = this;
    while (this.head < inOrder.length && !this.isLive(inOrder[this.head]!)) inOrder[this.head++] = undefined;
    const first = this.head < inOrder.length ? inOrder[this.head] : undefined;
    if (!outOfOrder) return first;
    while (outOfOrder.length > 0 && !this.isLive(outOfOrder.peek()!)) outOfOrder.pop();
    const other = outOfOrder.peek();
    if (other === undefined) return first;
    return first === undefined || this.compare(other, first) < 0 ? other : first;
  }

  public pop(): T | undefined {
    const item = this.peek();
    if (item === undefined) return undefined;
    const isFromList = this.head < this.inOrder.length && item === this.inOrder[this.head];
    if (isFromList) this.inOrder[this.head++] = undefined;
    else this.outOfOrder!.pop();
    return item;
  }

  /** The first live items, in order. It reads little more than it needs. */
  public first(count: number): T[] {
    const fromList: T[] = [];
    for (let index = this.head; index < this.inOrder.length && fromList.length < count; index++) {
      if (this.isLive(this.inOrder[index]!)) fromList.push(this.inOrder[index]!);
    }
    return [...fromList, ...this.firstOutOfOrder(count)].sort(this.compare).slice(0, count);
  }

  /** Every live item, in order. */
  public toArray(): T[] {
    return this.first(Infinity);
  }

  /** A long list has room in front only where items have been taken. */
  private fitsInFront(item: T): boolean {
    const { inOrder, head } = this;
    if (inOrder.length - head <= FRONT) return true;
    return head > 0 && this.compare(item, inOrder[head + FRONT]!) < 0;
  }

  /** Moves the items that come before it one place forward. */
  private insertInFront(item: T): void {
    const { inOrder } = this;
    if (this.head > 0) this.head--;
    else inOrder.unshift(undefined);
    let index = this.head;
    for (; this.compare(inOrder[index + 1]!, item) <= 0; index++) inOrder[index] = inOrder[index + 1];
    inOrder[index] = item;
  }

  /** At least the first `count` live items of the heap, in any order. */
  private firstOutOfOrder(count: number): T[] {
    const heap = this.outOfOrder;
    if (!heap) return [];
    for (let wanted = count; wanted < heap.length / SMALL_SHARE; wanted *= 4) {
      const live = heap.top(wanted).filter(this.isLive);
      if (live.length >= count) return live;
    }
    return heap.toArray().filter(this.isLive);
  }

  private sweep(): void {
    const { inOrder } = this;
    let kept = 0;
    for (let index = this.head; index < inOrder.length; index++) {
      if (this.isLive(inOrder[index]!)) inOrder[kept++] = inOrder[index];
    }
    inOrder.length = kept;
    this.head = 0;
    this.outOfOrder?.init(this.outOfOrder.toArray().filter(this.isLive));
    this.sweepAt = Math.max(MIN_SWEEP, 2 * this.slotsUsed);
  }
}
