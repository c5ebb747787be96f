/** Keeps one copy of each value. */
export class Pool<T> {
  readonly items: T[] = [];
  private readonly indexes = new Map<string, number>();

  /** Returns the item's index in `items`. */
  public add(item: T): number {
    const key = typeof item === 'string' ? item : JSON.stringify(item);
    if (!this.indexes.has(key)) {
      this.indexes.set(key, this.items.length);
      this.items.push(item);
    }
    return this.indexes.get(key)!;
  }
}
