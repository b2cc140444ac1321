import { unexpected } from "./checks.js";

/** Where bytes come from. A string is a URL, or in node also a path. */
export type Source = string | URL | Blob | Response | ArrayBuffer | ArrayBufferView;

export async function readSource(source: Source): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (typeof source === "string" || source instanceof URL) return readUrl(source);
  if (source instanceof Response && !source.ok) throw new Error(`the server answered with ${source.status}`);
  if (source instanceof Response || source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw unexpected(source, "a URL, a Blob or bytes");
}

async function readUrl(url: string | URL): Promise<Uint8Array> {
  // Node's fetch reads no files. Unlike an import, this call is hidden from bundlers.
  const disk = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (disk && !/^(https?|data|blob):/.test(String(url))) {
    return disk.readFile(String(url).startsWith("file:") ? new URL(url) : url);
  }
  return readSource(await fetch(url));
}

/** Puts the source's name before an error's message. */
export function blame(source: Source, cause: unknown): unknown {
  const isUrl = typeof source === "string" || source instanceof URL;
  const name = isUrl ? String(source).slice(0, 200) : ((source as File)?.name ?? (source as Response)?.url);
  return name && cause instanceof Error ? new Error(`${name}: ${cause.message}`, { cause }) : cause;
}

export async function compile(source: Source | WebAssembly.Module): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  try {
    return await WebAssembly.compile((await readSource(source)) as BufferSource);
  } catch (cause) {
    throw blame(source, cause);
  }
}
