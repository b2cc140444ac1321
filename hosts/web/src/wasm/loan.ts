/** Views of the runtime's memory that never come to show anything else. */

import { heap, wasm } from "./instance.js";
import { wordAt } from "./scratch.js";

/** One stretch of memory that a game may look at. */
export class Loan<T extends Float32Array | Uint8Array> {
  readonly #type: new (buffer: ArrayBuffer, address: number, length: number) => T;
  readonly #none: T;
  #view: T;
  #address = 0;
  #length = 0;

  constructor(type: new (buffer: ArrayBuffer, address: number, length: number) => T) {
    this.#type = type;
    this.#none = new type(new ArrayBuffer(0), 0, 0);
    this.#view = this.#none;
  }

  get view(): T {
    if (this.#view.length !== this.#length) {
      this.#view = new this.#type(heap().bytes.buffer, this.#address, this.#length);
    }
    return this.#view;
  }

  /** Follows one of the spans that a call has written. */
  follow(spans: number, index: number): void {
    const address = wordAt(spans, index * 2);
    const length = wordAt(spans, index * 2 + 1);
    if (length === this.#length && (address === this.#address || length === 0)) return;
    this.end();
    this.#address = address;
    this.#length = length;
  }

  /** A single view cannot be taken back. Growing the memory by nothing detaches them all. */
  end(): void {
    if (this.#view.length > 0) wasm.memory.grow(0);
    this.#view = this.#none;
    this.#length = 0;
  }
}
