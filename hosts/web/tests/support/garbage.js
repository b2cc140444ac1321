/** Prints how much garbage each kind of frame makes. The young generation must be too large to be collected meanwhile. */

import { setTimeout } from "node:timers/promises";
import { getHeapSpaceStatistics } from "node:v8";
import { Asset, Controller, Crowd, Player } from "sinew-animation";
import { Character, InstancedCrowd, Model } from "sinew-animation/three";
import { DEMO } from "./files.js";
import { IDENTITY } from "./geometry.js";

const FRAMES = 5000;
const hero = await Asset.load(`${DEMO}/mannequin.sinew`);
const young = () =>
  getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;

function run(frame) {
  for (let index = 0; index < FRAMES; index++) frame(index);
}

/** The least of some rounds, since code that is not yet optimized boxes its numbers. */
function measure(frame) {
  let least = Infinity;
  for (let round = 0; round < 12 && least >= 1; round++) {
    globalThis.gc();
    const before = young();
    run(frame);
    least = Math.min(least, (young() - before) / FRAMES);
  }
  return least;
}

const player = new Player(hero, { feet: true });
const solver = player.addIk({ type: "chain", root: "UpperArm.L", tip: "Hand.L" });
const [how, target, hand, snapshot] = [
  { fade: 0.25 },
  { x: 0.3, y: 1.4, z: 0.3 },
  new Float32Array(16),
  player.snapshot(),
];
const ground = () => 0;
const controller = new Controller(hero);
const runner = new Player(hero);
runner.playMatching();
const [crowd, players] = [new Crowd(hero), [new Player(hero), new Controller(hero)]];
const model = await Model.create(hero);
const [character, instanced] = [new Character(model), new InstancedCrowd(model)];
for (const actor of [character, instanced.spawn(), instanced.spawn()]) {
  actor.player.play("Jogging");
  actor.socket("head");
}
let kept = 0;

const frames = {
  player(index) {
    player.change(index & 32 ? "Walk" : "Run", how);
    solver.setGoal(target);
    player.update(0.02);
    for (const event of player.events) kept ^= event.clip.length;
    player.setPlace(IDENTITY);
    kept ^= player.evaluate(ground).palette.length;
    player.frame.joint("Hand.R", hand);
    player.restore(player.snapshot(snapshot));
  },
  controller(index) {
    controller.setFlag("CROUCH", (index & 16) === 0);
    controller.setFloat("speed", 1.5);
    controller.update(0.02);
    kept ^= controller.stateEvents.length + controller.state().length;
  },
  matching() {
    runner.steer(IDENTITY, target);
    runner.update(0.02);
    kept ^= runner.rootMotion === null ? 0 : 1;
  },
  crowd() {
    crowd.update(players, 0.02);
    kept ^= crowd.palettes.length;
  },
  character: () => character.update(0.02),
  instanced: () => instanced.update(0.02),
};
const bytesInAFrame = Object.fromEntries(
  Object.entries(frames).map(([name, frame]) => [name, measure(frame)]),
);
const bytesForAnObject = measure((index) => (globalThis.last = { index, kept }));

async function memoryAfterDropping() {
  for (let index = 0; index < 1000; index++) new Player(hero).evaluate();
  for (let pass = 0; pass < 3; pass++) {
    await setTimeout(5);
    globalThis.gc();
  }
  await setTimeout(20);
  return player.frame.palette.buffer.byteLength;
}
await memoryAfterDropping();
const first = await memoryAfterDropping();
await memoryAfterDropping();
console.log(
  JSON.stringify({ bytesInAFrame, bytesForAnObject, growth: (await memoryAfterDropping()) - first }),
);
