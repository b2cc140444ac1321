/** Objects that own some of the runtime's memory. */

import { unexpected } from "../checks.js";
import type { Loan } from "./loan.js";

/** What is to be freed. It does not lead back to its owner, which could then never be collected. */
interface Holding {
  handle: number;
  free: (handle: number) => void;
  loans: Loan<Float32Array | Uint8Array>[];
}

const collected = new FinalizationRegistry(release);
let isLocked = false;

function release({ handle, free, loans }: Holding): void {
  for (const loan of loans) loan.end();
  free(handle);
}

/** While the runtime waits for one of the game's functions, nothing of it may be used. */
export function setLocked(locked: boolean): void {
  isLocked = locked;
}

export abstract class Resource {
  #holding: Holding | undefined;

  /** @internal */
  protected constructor(handle: number, free: (handle: number) => void) {
    this.#holding = { handle, free, loans: [] };
    collected.register(this, this.#holding, this);
  }

  /** @internal */
  get handle(): number {
    if (isLocked) throw new Error("Sinew cannot be called from within a ground function");
    if (this.#holding === undefined) throw new Error(`this ${this.kind} has been disposed`);
    return this.#holding.handle;
  }

  /** @internal */
  protected abstract get kind(): string;

  /** @internal Ends the loan when this is freed. */
  protected lend<T extends Loan<Float32Array | Uint8Array>>(loan: T): T {
    this.#holding?.loans.push(loan);
    return loan;
  }

  /** @internal */
  protected viewOf<T extends Float32Array | Uint8Array>(loan: Loan<T>): T {
    void this.handle;
    return loan.view;
  }

  get isDisposed(): boolean {
    return this.#holding === undefined;
  }

  /** Frees its memory now, and not when it is collected. Any further use is an error. */
  dispose(): void {
    if (this.#holding === undefined) return;
    void this.handle;
    collected.unregister(this);
    release(this.#holding);
    this.#holding = undefined;
  }
}

/** The handle of a value that the game says is of this type. */
export function handleOf(value: unknown, type: { prototype: Resource }, expected: string): number {
  if (!Object.prototype.isPrototypeOf.call(type.prototype, value as object)) {
    throw unexpected(value, expected);
  }
  return (value as Resource).handle;
}
