import { zipSync } from "fflate";
import { encode } from "sinew-animation/convert";
import type { Converted, Download, Format } from "./messages.js";

export async function save(current: Converted, format: Format): Promise<Download> {
  const name = `${current.name.replace(/\.[^.]*$/, "") || "character"}.${format}`;
  if (format === "sinew") return { name, bytes: current.bytes, warnings: [] };
  const encoding = await encode(current.bytes, name);
  const warnings = encoding.warnings.map((warning) => warning.message);
  if (format === "glb") return { ...encoding.files[0], warnings };
  const zip = zipSync(Object.fromEntries(encoding.files.map((file) => [file.name, file.bytes])));
  return { name: `${name}.zip`, bytes: zip as Uint8Array<ArrayBuffer>, warnings };
}
