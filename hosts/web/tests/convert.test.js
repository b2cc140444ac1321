import assert from "node:assert/strict";
import { test } from "node:test";
import { Asset, Player } from "sinew-animation";
import { convert, drawControllers, encode, findRoles, MOST_BYTES } from "sinew-animation/convert";
import { SinewLoader } from "sinew-animation/three";
import { file, MANNEQUIN, manual, text, wave } from "./support/files.js";
import { assertNear, position } from "./support/geometry.js";

const glb = file(`${MANNEQUIN}/mannequin.glb`);
const { bytes: original } = await convert(glb);

async function pose(bytes, clip, startAt) {
  const player = new Player(await Asset.load(bytes));
  player.play(clip, { startAt, repeat: "once" });
  return player.evaluate();
}

const hand = async (bytes, clip = "Attack") => position(await pose(bytes, clip, 0.3), "Hand.R");

test("an FBX gives the poses of the glTF that it was exported from", async () => {
  const stages = new Set();
  const { bytes } = await convert(file(`${MANNEQUIN}/mannequin.fbx`), {
    onProgress: ({ stage }) => stages.add(stage),
  });
  assertNear(await hand(bytes), await hand(original), 2e-3);
  assert.deepEqual([...stages], ["reading", "meshes", "clips"]);
});

test("a capture of another rig is retargeted", async () => {
  const { bytes } = await convert(glb, { clips: [wave()] });
  const [level, upright] = [await pose(bytes, "Wave", 0), await pose(bytes, "Wave", 1)];
  assertNear(position(level, "Hand.L")[1], position(level, "UpperArm.L")[1], 0.05);
  assertNear(position(upright, "Hand.L")[0], position(upright, "UpperArm.L")[0], 0.08);
  assert.ok(position(upright, "Hand.L")[1] > position(upright, "Head")[1]);
});

test("what is encoded as .glb or as BBMOD's files converts back", async () => {
  const { files } = await encode(original, "hero.glb");
  assertNear(await hand((await convert(files[0])).bytes), await hand(original), 1e-3);

  const bbmod = (await encode(original, "hero.bbmod")).files;
  const model = bbmod.find(({ name }) => name === "hero.bbmod");
  const clips = bbmod.filter(({ name }) => name.endsWith("Attack.bbanim"));
  assertNear(await hand((await convert(model, { clips })).bytes, "hero_Attack"), await hand(original), 5e-3);
});

test("COLLADA is read in its own unit", async () => {
  const dae = `<COLLADA version="1.4.1"><asset><unit meter="0.5"/></asset><library_visual_scenes><visual_scene id="s">
    <node name="Tip" type="JOINT"><translate>0 4 0</translate></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
  const player = new Player(await Asset.load((await convert(text("tip.dae", dae))).bytes));
  assertNear(position(player.evaluate(), "Tip"), [0, 2, 0], 1e-6);
});

test("a side file is found in any case and without its folder, and a missing one is a warning", async () => {
  const obj = text("tile.obj", "mtllib Looks/TILE.mtl\nusemtl Red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const found = await convert(obj, { sideFiles: [text("tile.mtl", "newmtl Red\nKd 1 0 0\n")] });
  assert.deepEqual((await Asset.load(found.bytes)).readModel().materials[0].baseColor, [1, 0, 0, 1]);
  assert.deepEqual(found.warnings, []);
  assert.ok((await convert(obj)).warnings.some((warning) => warning.cause === "missing-file"));
  await assert.rejects(convert(obj, { strict: true }), /strict/);
});

test("a controller is checked, stored and drawn", async () => {
  const sources = ["mannequin.toml", "arms.fsm"].map((name) => file(`${MANNEQUIN}/${name}`));
  const { bytes } = await convert(glb, { controller: [sources[0]], sideFiles: sources });
  assert.match((await drawControllers(bytes))[0], /data-layer="1"[^]*data-states="1"/);
  const wrong = text("logic.toml", '[[layers]]\nname = "Body"\nstates = { A = "Wlak" }');
  await assert.rejects(convert(glb, { controller: [wrong] }), /Wlak[^]*logic.toml:3/);
  const roles = await findRoles([glb, wave(), ...sources, text("r.toml", 'model = "a"'), text("a.png", "")]);
  assert.deepEqual(roles, ["model", "clips", "controller", "controller", "recipe", "side"]);
});

test("bad input is an error that names the file", async () => {
  const cut = (source, length) => ({ ...source, bytes: source.bytes.subarray(0, length) });
  await assert.rejects(convert(cut(glb, 9000)), /^Error: mannequin.glb: /);
  await assert.rejects(convert(cut(file(`${MANNEQUIN}/mannequin.fbx`), 500000)), /^Error: mannequin.fbx: /);
  await assert.rejects(convert(text("notes.txt", "hello")), /notes.txt: this is not a format/);
  await assert.rejects(
    convert({ name: "huge.fbx", bytes: new Uint8Array(MOST_BYTES + 1) }),
    /huge.fbx: 513 MiB are more than the 512/,
  );
  await assert.rejects(convert(glb, { clips: [wave(), wave()] }), /two of the files have this name/);
  await assert.rejects(convert(glb, { scale: NaN }), /scale is NaN/);
  await assert.rejects(convert(glb, { rootMotion: true }), /no option "rootMotion"/);
  await assert.rejects(convert(glb.bytes), /expected a File/);
});

test("the manual's example gives a character and a .glb", async () => {
  const given = {
    convert,
    encode,
    SinewLoader,
    modelFile: new File([glb.bytes], glb.name),
    danceFile: wave(),
    textures: [],
  };
  const example = (async () => {}).constructor(
    ...Object.keys(given),
    `${manual("js")[3]}return [character, files];`,
  );
  const [character, files] = await example(...Object.values(given));
  assert.equal(character.player.info.clips.at(-1).name, "Wave");
  assert.equal(files[0].name, "hero.glb");
});
