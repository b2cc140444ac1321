/** Makes the viewer's demo character, with the converter that has just been built. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const ASSETS = "../../crates/sinew-mannequin/assets";

/** @param {string} module */
async function makeTakes(module) {
  let takes = new Uint8Array();
  /** @param {number} address @param {number} length */
  const give = (address, length) => (takes = new Uint8Array(memory.buffer, address, length).slice());
  const { instance } = await WebAssembly.instantiate(readFileSync(module), { host: { give } });
  const { memory, run } = /** @type {{ memory: WebAssembly.Memory, run: () => void }} */ (instance.exports);
  run();
  return takes;
}

/** @param {string} takesModule @param {string} folder */
export async function makeDemo(takesModule, folder) {
  const { convert, drawControllers } = await import("sinew-animation/convert");
  /** @param {string} name */
  const source = (name) => ({ name, bytes: `${ASSETS}/${name}` });
  const takes = { name: "takes.sinew", bytes: await makeTakes(takesModule) };
  const controller = { controller: [source("mannequin.toml")], sideFiles: [source("arms.fsm")] };
  const { bytes } = await convert(source("mannequin.glb"), {
    clips: [takes],
    matching: true,
    strict: true,
    ...controller,
  });
  const clips = await convert(source("mannequin.glb"), { pack: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/mannequin.sinew`, bytes);
  writeFileSync(`${folder}/mannequin.svg`, (await drawControllers(bytes))[0]);
  writeFileSync(`${folder}/takes.sinew`, takes.bytes);
  writeFileSync(`${folder}/clips.sinew`, clips.bytes);
}
