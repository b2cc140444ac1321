/** Declares the runtime's exports to TypeScript, from their Rust source. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const EXPORT = /no_mangle\)\]\s*extern "C" fn (\w+)\(([^{]*?)\)\s*(->[^{]*)?\{/g;
const PARAMETER = /(\w+): (\w*)/g;

/** @param {string} folder @param {string} output */
export function declareExports(folder, output) {
  const source = readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, "utf8"));
  const members = Array.from(source.join("").matchAll(EXPORT), ([, name, parameters, result]) => {
    const typed = Array.from(parameters.matchAll(PARAMETER), ([, parameter, type]) => {
      return `${parameter}: ${type === "bool" ? "boolean" : "number"}`;
    });
    return `  ${name}: (${typed.join(", ")}) => ${result ? "number" : "void"};\n`;
  });
  const head = "// Written by build/declare.js.\nexport interface Exports {\n  memory: WebAssembly.Memory;\n";
  writeFileSync(output, `${head}${members.join("")}}\n`);
}
