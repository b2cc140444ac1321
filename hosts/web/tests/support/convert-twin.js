/** Converts files with the package and with the `sinew` program that is given first, and compares their joints in every clip. */

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, relative } from "node:path";
import { Asset, Player } from "sinew-animation";
import { convert } from "sinew-animation/convert";

/** Of the skeleton's extent. The readers may differ in the last bit, and then clips by their tolerance. */
const TOLERANCE = 1e-3;
const [program, ...models] = process.argv.slice(2);
const scratch = mkdtempSync(`${tmpdir()}/sinew-twin-`);

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

async function positions(source) {
  const asset = await Asset.load(source);
  const player = new Player(asset);
  const found = [undefined, ...asset.info.clips].flatMap((clip) => {
    if (clip) player.play(clip.name, { fade: 0, startAt: clip.duration * 0.4 });
    const frame = player.evaluate();
    return asset.info.joints.flatMap((_, joint) => Array.from(frame.joint(joint).subarray(12, 15)));
  });
  for (const thing of [player, asset]) thing.dispose();
  return found;
}

for (const model of models) {
  const folder = dirname(model);
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const files = entries
    .map((entry) => `${entry.parentPath}/${entry.name}`)
    .map((path) => ({ name: relative(folder, path), bytes: path }));
  const source = files.find((file) => file.bytes === model);
  const { bytes, message } = await convert(source, { sideFiles: files }).catch((error) => error);
  const native = spawnSync(program, ["convert", "--quiet", model, "-o", `${scratch}/native.sinew`]);
  if (bytes === undefined || native.status !== 0) {
    const isRefusedAlike = bytes === undefined && String(native.stderr).includes(message);
    if (!isRefusedAlike) fail(`${model}: the package says "${message}", and the program "${native.stderr}"`);
    continue;
  }
  const [found, expected] = [await positions(bytes), await positions(`${scratch}/native.sinew`)];
  const extent = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const isSame =
    found.length === expected.length &&
    found.every((value, index) => Math.abs(value - expected[index]) <= TOLERANCE * extent);
  if (!isSame) fail(`${model}: the poses differ`);
}
rmSync(scratch, { recursive: true });
console.log(`${models.length} files were compared`);
