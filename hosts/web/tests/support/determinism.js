/** Runs the runtime's scripted scene, built as bare WebAssembly, in node and in Chromium. Its `main` gives 0 for the stored hash. */

import { readFileSync } from "node:fs";
import { launch, openPage, serve } from "./browser.js";

async function play(url) {
  const { instance } = await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer());
  return instance.exports.main(0, 0);
}

const host = await serve(import.meta.dirname, {
  "/index.html": "<p>",
  "/scene.wasm": readFileSync(process.argv[2]),
});
const browser = await launch();
const page = await openPage(browser, host);
const statuses = {
  node: await play(`${host}/scene.wasm`),
  Chromium: await page.evaluate(play, "scene.wasm"),
};
await browser.close();
for (const [engine, status] of Object.entries(statuses)) {
  console.log(`${engine}: ${status === 0 ? "the stored hash holds" : "the hash differs"}`);
  process.exitCode ||= status;
}
