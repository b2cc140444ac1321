/** Runs one job in an instance of its own, so that all its memory goes back afterwards, however it ends. */

import { blame, compile, readSource, type Source } from "../source.js";

/** A `File`, or bytes under a name. The name may have folders, with forward slashes. */
export type Input = File | { readonly name: string; readonly bytes: Source };

export interface Progress {
  stage: "reading" | "meshes" | "clips";
  /** The file or the clip in hand, or empty. */
  item: string;
  done: number;
  total: number;
}

/** The most that a job's files may have together: 512 MiB. */
export const MOST_BYTES = 2 ** 29;
/** A trap with more memory than this in use is taken for a lack of it. */
const MUCH_MEMORY = 2 ** 30;

let compiled: Promise<WebAssembly.Module> | undefined;

/** Loads the converter's WebAssembly. Call it first to start early, or to say where `convert.wasm` is. */
export async function init(module?: Source | WebAssembly.Module): Promise<WebAssembly.Module> {
  compiled ??= compile(module ?? new URL("./convert.wasm", import.meta.url)).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

async function readAll(inputs: readonly Input[]): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  let total = 0;
  const count = (name: string, size: number): void => {
    if (total + size <= MOST_BYTES) return;
    const mebibytes = Math.ceil((total + size) / 2 ** 20);
    throw new RangeError(
      `${name}: ${mebibytes} MiB are more than the 512 MiB that a browser can convert; use the command line`,
    );
  };
  for (const input of new Set(inputs)) {
    if (typeof input?.name !== "string") throw new TypeError("expected a File, or { name, bytes }");
    if (files.has(input.name)) throw new Error(`${input.name}: two of the files have this name; rename one`);
    const source = input instanceof Blob ? input : input.bytes;
    // A file is refused before it is read.
    if (source instanceof Blob) count(input.name, source.size);
    const bytes = await readSource(source).catch((cause: unknown) =>
      Promise.reject(blame(input.name, cause)),
    );
    count(input.name, bytes.length);
    total += bytes.length;
    files.set(input.name, bytes);
  }
  return files;
}

export async function runJob<T>(
  task: object,
  inputs: readonly Input[],
  onProgress?: (progress: Progress) => void,
): Promise<{ result: T; outputs: Uint8Array<ArrayBuffer>[] }> {
  const files = await readAll(inputs);
  const list = Array.from(files, ([name, bytes]) => ({ name, size: bytes.length }));
  const job = new TextEncoder().encode(JSON.stringify({ files: list, task }));
  const contents = [job, ...files.values()];
  const outputs: Uint8Array<ArrayBuffer>[] = [];
  let result: unknown;

  const copy = (address: number, length: number) => new Uint8Array(memory.buffer, address, length).slice();
  const host = {
    read_input: (index: number, address: number) =>
      new Uint8Array(memory.buffer).set(contents[index], address),
    write_output: (address: number, length: number) => outputs.push(copy(address, length)),
    send_message: (address: number, length: number) => {
      const message = JSON.parse(new TextDecoder().decode(copy(address, length))) as Message;
      if (message.error !== undefined) throw new Error(message.error);
      if (message.progress) onProgress?.(message.progress);
      else result = message;
    },
  };
  const { exports } = await WebAssembly.instantiate(await init(), { host });
  const { memory, run } = exports as { memory: WebAssembly.Memory; run: (length: number) => void };
  try {
    run(job.length);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    const isFull = memory.buffer.byteLength > MUCH_MEMORY;
    const reason = isFull
      ? "it needs more memory than a browser gives"
      : "the converter stopped, perhaps for lack of memory";
    throw new Error(`${list[0]?.name}: ${reason}; use the command line`, { cause });
  }
  return { result: result as T, outputs };
}

interface Message {
  error?: string;
  progress?: Progress;
}
