/** The one instance of the runtime in a page or a worker, and how its answers become values and errors. */

import { compile, type Source } from "../source.js";
import type { Exports } from "./exports.js";

/** It is set once `init` has finished, which it has if there is an asset. */
export let wasm: Exports;

/** The functions that the runtime calls. Other modules add their own. */
export const host: Record<string, (...values: number[]) => unknown> = {
  keep_error: (address, length) => (lastError = textAt(address, length)),
  take_bytes: (address) => {
    heap().bytes.set(offered, address);
    offered = NO_BYTES;
  },
};

const NO_BYTES = new Uint8Array();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let starting: Promise<void> | undefined;
let lastError = "";
let offered: Uint8Array = NO_BYTES;
let views = viewsOf(new ArrayBuffer(0));

/**
 * Loads the WebAssembly. `Asset.load` does so by itself, from beside this package's scripts. Call this before it
 * to start early, or to say where `sinew.wasm` is.
 */
export function init(module?: Source | WebAssembly.Module): Promise<void> {
  starting ??= start(module ?? new URL("./sinew.wasm", import.meta.url)).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function start(source: Source | WebAssembly.Module): Promise<void> {
  const module = await compile(source);
  const instance = await WebAssembly.instantiate(module, { host });
  wasm = instance.exports as unknown as Exports;
}

function viewsOf(buffer: ArrayBuffer) {
  return { bytes: new Uint8Array(buffer), words: new Int32Array(buffer), floats: new Float32Array(buffer) };
}

/** All of the memory. Any call may grow it, which empties the views from before. */
export function heap(): ReturnType<typeof viewsOf> {
  if (views.bytes.length === 0) views = viewsOf(wasm.memory.buffer);
  return views;
}

export function textAt(address: number, length: number): string {
  return decoder.decode(heap().bytes.subarray(address, address + length));
}

/** Keeps bytes for the next call to take, and gives their length. */
export function offer(bytes: Uint8Array): number {
  // Bytes that lie in the memory would be lost if it grew to make room for them.
  offered = bytes.buffer === wasm.memory.buffer ? bytes.slice() : bytes;
  return bytes.length;
}

/** Passes on an export's answer, or throws its error. */
export function check(status: number): number {
  if (status < 0) throw new Error(lastError);
  return status;
}
