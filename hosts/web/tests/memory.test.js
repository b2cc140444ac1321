import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Asset, Crowd, Player } from "sinew-animation";
import { DEMO, PACKAGE } from "./support/files.js";

const load = () => Asset.load(`${DEMO}/mannequin.sinew`);
const hero = await load();

function running() {
  const player = new Player(hero);
  player.play("Run");
  return player;
}

test("a palette is one view of the runtime's memory, from frame to frame", () => {
  const player = running();
  const view = player.evaluate().palette;
  const first = view.slice();
  player.update(0.1);
  assert.equal(player.evaluate().palette, view);
  assert.notDeepEqual(view, first);
  assert.ok(view.buffer.byteLength > 2 ** 20);
});

test("a view that outlives a growth of memory is empty, and a new one is right", async () => {
  const player = running();
  const view = player.evaluate().palette;
  const expected = view.slice();
  await assert.rejects(Asset.load(new Uint8Array(view.buffer.byteLength + 1)));
  assert.equal(view.length, 0);
  assert.throws(() => view.slice(), TypeError);
  assert.deepEqual(player.frame.palette, expected);
});

test("a view never shows what takes its memory's place", () => {
  const player = running();
  const part = player.evaluate().palette.subarray(16);
  player.dispose();
  assert.equal(part.length, 0);

  const crowd = new Crowd(hero);
  const players = Array.from({ length: 100 }, running);
  crowd.update(players.slice(0, 2), 0);
  const few = crowd.palettes;
  crowd.update(players, 0);
  assert.equal(few.length, 0);
  const all = crowd.texels;
  crowd.dispose();
  assert.equal(all.length, 0);
});

test("any use after dispose is an error, but players outlive their asset", async () => {
  const asset = await load();
  const player = new Player(asset);
  const [frame, layer] = [player.evaluate(), player.layer()];
  const solver = player.addIk({ type: "chain", root: "Spine", tip: "Head" });
  asset.dispose();
  assert.throws(() => new Player(asset), /asset has been disposed/);
  player.play("Walk");
  player.dispose();
  player.dispose();
  const uses = [
    () => player.update(0),
    () => frame.palette,
    () => layer.play("Run"),
    () => solver.setGoal(null),
    () => new Crowd(hero).update([player], 0),
  ];
  for (const use of uses) assert.throws(use, /player has been disposed/);
});

test("names still work after so many that they are forgotten", async () => {
  const player = running();
  for (let index = 0; index < 17000; index++) assert.throws(() => player.setExpression(String(index), 1));
  await null;
  player.play("Idle");
  assert.equal(player.clip, "Idle");
});

test("frames make no garbage, and what is collected is freed", () => {
  const flags = ["--expose-gc", "--min-semi-space-size=64", "--max-semi-space-size=64"];
  const measure = () =>
    JSON.parse(execFileSync(process.execPath, [...flags, `${PACKAGE}/tests/support/garbage.js`]));
  // What V8 inlines varies from process to process, and so whether it boxes a number. Garbage of ours is in them all.
  const runs = Array.from({ length: 6 }, measure);
  for (const work of Object.keys(runs[0].bytesInAFrame)) {
    const bytes = runs.map((run) => run.bytesInAFrame[work]);
    // The smallest object has 12 bytes, and measuring makes a few itself.
    assert.ok(Math.min(...bytes) < 2, `${work} makes ${bytes} bytes a frame`);
  }
  for (const run of runs) assert.ok(run.bytesForAnObject >= 12, "the measure sees no garbage at all");
  assert.equal(Math.min(...runs.map((run) => run.growth)), 0);
});

test("the runtime with its scripts stays near the size that the manual gives", () => {
  const files = readdirSync(`${PACKAGE}/dist`, { recursive: true }).filter(
    (name) => /\.(js|wasm)$/.test(name) && !/^(three|convert)/.test(name),
  );
  const size = files.reduce(
    (sum, name) => sum + gzipSync(readFileSync(`${PACKAGE}/dist/${name}`), { level: 9 }).length,
    0,
  );
  assert.ok(size < 440_000, `it has ${size} bytes`);
});
