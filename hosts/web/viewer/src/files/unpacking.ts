import { unzipSync, type UnzipFileInfo } from "fflate";
import { MOST_BYTES } from "sinew-animation/convert";
import type { Chosen } from "./messages.js";

/** A zip's files, or any other file itself. */
export async function unpack(file: Chosen): Promise<Chosen[]> {
  if (!/\.zip$/i.test(file.name)) return [file];
  let total = 0;
  const count = (size: number): void => {
    if (size > MOST_BYTES) throw new Error("it holds more than the 512 MiB that a browser can convert");
  };
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    count((total += originalSize));
    return !/\/$|(^|\/)(\.|__MACOSX)/.test(name);
  };
  try {
    count(file.bytes.size);
    const entries = Object.entries(unzipSync(new Uint8Array(await file.bytes.arrayBuffer()), { filter }));
    if (entries.length === 0) throw new Error("it holds no file");
    return entries.map(([name, bytes]) => ({ name, bytes: new Blob([bytes as Uint8Array<ArrayBuffer>]) }));
  } catch (cause) {
    throw new Error(`${file.name}: ${(cause as Error).message}`, { cause });
  }
}
