/** Lists of reused objects, so that reading a frame's events makes no garbage. */
export class Pool<T> {
  readonly #make: () => T;
  readonly #items: T[] = [];
  readonly #lists: T[][] = [];

  constructor(make: () => T) {
    this.#make = make;
  }

  take(count: number): T[] {
    while (this.#items.length < count) this.#items.push(this.#make());
    return (this.#lists[count] ??= this.#items.slice(0, count));
  }
}
