import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Asset, Controller, Crowd, Player, Snapshot } from "sinew-animation";
import { convert } from "sinew-animation/convert";
import { DEMO, file, manual, STORED, text } from "./support/files.js";
import { assertNear, distance, IDENTITY, placed, position } from "./support/geometry.js";

const hero = await Asset.load(`${DEMO}/mannequin.sinew`);
const duration = (name) => hero.info.clips.find((clip) => clip.name === name).duration;

async function withRecipe(recipe) {
  const options = { sideFiles: [file(`${DEMO}/mannequin.sinew`)] };
  return Asset.load(
    (await convert(text("recipe.toml", `model = "mannequin.sinew"\n${recipe}`), options)).bytes,
  );
}

function playing(clip, options, asset = hero) {
  const player = new Player(asset, options);
  player.play(clip);
  return player;
}

test("at rest, every bone's matrix is the identity, in each format", () => {
  const identities = { mat4: IDENTITY, mat3x4: IDENTITY.slice(0, 12), dualQuat: [0, 0, 0, 1, 0, 0, 0, 0] };
  for (const [palette, identity] of Object.entries(identities)) {
    const found = new Player(hero, { palette }).evaluate().palette.map(Math.abs);
    assertNear(
      found,
      hero.info.bones.flatMap(() => identity),
      1e-5,
    );
  }
});

test("a clip loops unless it is played once, and a queued one follows", () => {
  const player = playing("Walk");
  player.update(duration("Walk") + 0.25);
  assertNear(player.time, 0.25, 1e-5);
  assert.deepEqual(
    player.events.map((event) => event.kind).filter((kind) => kind !== "marker"),
    ["change", "loop"],
  );
  player.play("Attack", { repeat: "once", fade: 0, speed: 2, startAt: 0.1 });
  player.queue("Idle");
  player.update((duration("Attack") - 0.1) / 2 + 0.125);
  assert.equal(player.clip, "Idle");
  assertNear(player.time, 0.125, 1e-5);
});

test("markers and ranges are events with their names", async () => {
  const asset = await withRecipe(
    "[clips]\nAttack = { markers = { hit = 0.2 }, ranges = { Window = [0.1, 0.3] } }",
  );
  const player = playing("Attack", {}, asset);
  player.update(0.35);
  const events = player.events
    .slice(1)
    .map(({ kind, name, clip, weight }) => [kind, name, clip, weight].join());
  assert.deepEqual(events, ["rangeBegin,Window,Attack,1", "marker,hit,Attack,1", "rangeEnd,Window,Attack,1"]);
});

test("a mirrored clip swaps the hands", () => {
  const [plain, mirrored] = [false, true].map((mirrored) => {
    const player = new Player(hero);
    player.play("Attack", { mirrored, startAt: 0.3 });
    return player.evaluate();
  });
  const [x, y, z] = position(plain, "Hand.R");
  assertNear(position(mirrored, "Hand.L"), [-x, y, z], 1e-3);
});

test("a masked layer moves only its joints", () => {
  const player = playing("Idle");
  const before = ["Foot.R", "Hand.R"].map((joint) => position(player.evaluate(), joint));
  player.addLayer("Arms", { mask: { Spine: 1 } }).play("Attack", { fade: 0, startAt: 0.3 });
  assertNear(position(player.evaluate(), "Foot.R"), before[0], 1e-6);
  assert.ok(distance(position(player.frame, "Hand.R"), before[1]) > 0.1);
  player.layer("Arms").weight = 0;
  assertNear(position(player.evaluate(), "Hand.R"), before[1], 1e-6);
});

test("overrides take objects and arrays, and null clears them", () => {
  const player = new Player(hero);
  const [x, y, z] = position(player.evaluate(), "Hand.L");
  player.overrideTranslation("Root", { x: 1, y: 2, z: 3 });
  player.overrideRotation("Root", [0, 1, 0, 0]);
  assertNear(position(player.evaluate(), "Hand.L"), [1 - x, 2 + y, 3 - z], 1e-5);
  player.overrideRotation("Root", null);
  assertNear(position(player.evaluate(), "Hand.L"), [1 + x, 2 + y, 3 + z], 1e-5);
  assert.deepEqual(position(player.frame, "head"), position(player.frame, "Head"));
});

test("solvers reach their goals, and tell how far they miss", () => {
  const arm = { root: "UpperArm.L", tip: "Hand.L" };
  for (const options of [
    { type: "twoBone", middle: "Forearm.L", ...arm },
    { type: "chain", ...arm },
  ]) {
    const player = playing("Idle");
    const solver = player.addIk(options);
    solver.setGoal([0.3, 1.4, 0.3]);
    assertNear(position(player.evaluate(), "Hand.L"), [0.3, 1.4, 0.3], 2e-3);
    assert.equal(solver.miss, 0);
    solver.setGoal([5, 1.4, 0]);
    assertNear(distance(position(player.evaluate(), "Hand.L"), [5, 1.4, 0]), solver.miss, 1e-4);
    solver.setGoal(null);
    player.evaluate();
    assert.equal(solver.miss, null);
  }
});

test("a look-at turns as far as its limit", () => {
  const player = new Player(hero);
  const look = player.addIk({
    type: "lookAt",
    root: "Head",
    tip: "Head",
    limits: { Head: { hinge: [0, 1, 0], min: -0.5, max: 0.5 } },
  });
  look.setGoal([100, position(player.evaluate(), "Head")[1], 0]);
  player.evaluate();
  assertNear(look.miss, Math.PI / 2 - 0.5, 0.02);
});

test("feet stand on the ground that a function gives", () => {
  const player = playing("Idle", { feet: true });
  const level = position(playing("Idle").evaluate(), "Foot.L")[1];
  for (let frame = 0; frame < 60; frame++) {
    player.update(1 / 60);
    player.evaluate((point) => (point.x > 0 ? 0.15 : 0));
  }
  assertNear(position(player.frame, "Foot.L")[1], level + 0.15, 0.01);
  assertNear(position(player.frame, "Foot.R")[1], level, 0.01);
});

test("a ground function that fails or calls back leaves the player whole", () => {
  const player = playing("Idle", { feet: true });
  const step = (ground) => (player.update(0.1), player.evaluate(ground));
  assert.throws(() => step(), /needs the ground/);
  assert.throws(() => step(() => JSON.parse("")), SyntaxError);
  assert.throws(() => step(() => player.dispose()), /within a ground function/);
  assert.ok(step(0).palette.every(Number.isFinite));
});

test("a spring trails behind a character that moves", async () => {
  const player = new Player(await withRecipe("[springs]\nNeck = { stiffness = 0.3 }"));
  const rest = position(player.evaluate(), "Head");
  for (let frame = 0; frame < 5; frame++) {
    player.update(1 / 60);
    player.setPlace(placed(frame * 0.05, 0, 0));
    player.evaluate();
  }
  assert.ok(position(player.frame, "Head")[0] < rest[0] - 0.02);
});

test("a controller follows its inputs", () => {
  const controller = new Controller(hero);
  controller.update(0.1);
  assert.match(controller.whyNot("CROUCH").join(), /needs CROUCH/);
  controller.setFloat("speed", 2);
  controller.update(0.1);
  assert.deepEqual(controller.stateEvents, [
    { kind: "exit", layer: "Body", state: "STAND" },
    { kind: "enter", layer: "Body", state: "MOVE" },
  ]);
  controller.setFlag("CROUCH", true);
  controller.update(0.1);
  assert.deepEqual(
    [controller.state(), controller.flag("CROUCH"), controller.float("speed")],
    ["SNEAK", true, 2],
  );
});

test("a matched character goes at the velocity that it is steered to", () => {
  const player = new Player(hero);
  player.playMatching();
  player.steer(IDENTITY, [0, 0, 2]);
  let gone = 0;
  for (let frame = 0; frame < 240; frame++) {
    player.update(1 / 60);
    if (frame >= 120) gone += player.rootMotion.z;
  }
  assertNear(gone / 2, 2, 0.2);
});

test("a ragdoll's body carries its joint", () => {
  const player = playing("Idle", { ragdoll: true });
  const before = position(player.evaluate(), "Head");
  const bodies = player.ragdoll.readBodies();
  bodies.forEach(({ position: { x, y, z }, rotation }, body) =>
    player.ragdoll.setBody(body, [x + 1, y, z], rotation),
  );
  assertNear(position(player.evaluate(), "Head"), [before[0] + 1, before[1], before[2]], 1e-3);
});

test("a restored snapshot goes on bit for bit", () => {
  const [first, second] = [new Controller(hero), new Controller(hero)];
  first.setFloat("speed", 3);
  first.update(0.1);
  second.restore(new Snapshot(first.snapshot().toBytes()));
  for (const controller of [first, second]) controller.update(0.07);
  assert.deepEqual(second.evaluate().palette.slice(), first.evaluate().palette);
  assert.throws(() => second.restore(new Snapshot(new Uint8Array(9))), /snapshot/);
});

test("stored files of every version open, with their snapshots", async () => {
  for (const version of [1, 2]) {
    const asset = await Asset.load(`${STORED}/${version}/whole.sinew`);
    for (const clip of asset.info.clips)
      assert.ok(playing(clip.name, {}, asset).evaluate().palette.every(Number.isFinite));
  }
  const avatar = await Asset.load(`${STORED}/2/avatar.sinew`);
  const library = await Asset.load(`${STORED}/2/library.sinew`);
  const player = playing(library.info.clips[0].name, {}, hero.withPack(library));
  assert.notDeepEqual(player.evaluate().palette.slice(), new Player(hero).evaluate().palette);
  assert.ok(avatar.info.springs > 0 && avatar.info.expressions.length > 0);
});

test("a crowd of several assets gives the bits of its characters alone", async () => {
  const other = await Asset.load(`${STORED}/2/performer.sinew`);
  for (const palette of ["mat4", "mat3x4", "dualQuat"]) {
    const [together, alone] = [0, 1].map(() =>
      Array.from({ length: 37 }, (_, index) => {
        const asset = index % 5 === 0 ? other : hero;
        return playing(asset.info.clips[index % asset.info.clips.length].name, { palette }, asset);
      }),
    );
    const crowd = new Crowd(hero, { palette });
    const hand = crowd.addSocket(hero, "rightGrip");
    crowd.update(together, 0.1);
    const expected = alone.flatMap((player) => (player.update(0.1), Array.from(player.evaluate().palette)));
    assert.deepEqual(Array.from(crowd.palettes), expected);
    assert.deepEqual(crowd.socket(3, hand), alone[3].frame.joint("rightGrip"));
    assert.equal(crowd.firstBone(2), other.info.bones.length + hero.info.bones.length);
    assert.throws(() => crowd.socket(0, hand), /another asset/);
    assert.throws(() => crowd.firstBone(37), /no character/);
  }
});

test("a mistake is an Error that names its cause, and changes nothing", async () => {
  const player = playing("Walk");
  const crowd = new Crowd(hero);
  const mistakes = [
    [() => player.play("Wlak"), /no clip named "Wlak"; did you mean "Walk"/],
    [() => player.play(3), /expected a name, but got 3/],
    [() => player.play("Run", { fadeIn: 1 }), /no option "fadeIn"/],
    [() => player.play("Run", { repeat: "forever" }), /"forever", but must be one of/],
    [() => player.play("Run", { fade: NaN }), /NaN/],
    [() => player.update(), /NaN/],
    [() => player.update(-1), /-1/],
    [() => player.setPlace([1, 2, 3]), /expected 16 numbers/],
    [() => player.addIk({ type: "chain", root: "Hand.L", tip: "Head" }), /Head/],
    [() => new Controller(hero).setFlag("CRUOCH", true), /did you mean "CROUCH"/],
    [() => new Player(Asset.load(`${DEMO}/mannequin.sinew`)), /await it first/],
    [() => new Player(player), /expected an Asset/],
    [() => new Player(hero, { palette: "quat" }), /"quat", but must be one of/],
    [() => player.restore(hero), /expected a Snapshot/],
    [() => crowd.update([player, player], 0.1), /in the list twice/],
    [() => crowd.update([hero], 0.1), /character 0 is not a player/],
    [() => crowd.update([], NaN), /NaN/],
    [() => crowd.update([player, new Player(hero, { feet: true })], 0.1), /needs the ground/],
    [() => player.evaluate("0"), /expected the ground/],
  ];
  for (const [mistake, message] of mistakes)
    assert.throws(mistake, (error) => error instanceof Error && message.test(error.message), String(mistake));
  assert.deepEqual([player.clip, player.time], ["Walk", 0]);
  const bytes = readFileSync(`${DEMO}/mannequin.sinew`);
  await assert.rejects(Asset.load(bytes.subarray(0, 5000)), /cut short/);
  await assert.rejects(Asset.load(`${DEMO}/mannequin.svg`), /mannequin.svg: .*not a/);
  await assert.rejects(Asset.load("nowhere.sinew"), /nowhere.sinew: ENOENT/);
});

test("the manual's example draws a palette and a hand", async () => {
  const drawn = [];
  const given = {
    Asset: { load: async () => hero },
    Player,
    walking: true,
    target: [0.3, 1.4, 0.3],
    dt: 0.1,
    playSound: () => {},
    draw: (...all) => drawn.push(...all),
  };
  await (async () => {}).constructor(...Object.keys(given), manual("js")[2])(...Object.values(given));
  assert.deepEqual(
    drawn.map((floats) => floats.length),
    [hero.info.bones.length * 16, 16],
  );
});
