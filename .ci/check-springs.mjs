// Holds Sinew's springs to three-vrm's, on a VRM 1.0 that is made here and on any further avatars.
//
// NODE_PATH=MODULES node check-springs.mjs TRACE_SPRINGS [--time] [AVATAR.vrm...]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(join(process.env.NODE_PATH, path)));
const { Euler, Quaternion } = await load("three/build/three.module.js");
const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
const { VRMSpringBoneLoaderPlugin } = await load("@pixiv/three-vrm/lib/three-vrm.module.js");

const STEP = 1 / 60;
const LIMIT_DEGREES = 0.1;

const turn = (x, y, z) => new Quaternion().setFromEuler(new Euler(x, y, z));

/** Six chains on a head, with every kind of collider. Every other one is centred on the hips. */
function madeAvatar() {
  const nodes = [
    { name: "hips", translation: [0, 1, 0], children: [1] },
    { name: "head", translation: [0, 0.5, 0], rotation: turn(0.1, 0.2, 0).toArray(), children: [] },
  ];
  const springs = [];
  for (let chain = 0; chain < 6; chain++) {
    const joints = [];
    for (let link = 0; link < 6; link++) {
      nodes[link === 0 ? 1 : nodes.length - 1].children.push(nodes.length);
      joints.push({ node: nodes.length, hitRadius: 0.01, stiffness: 0.4 + chain * 0.3, gravityPower: chain * 0.1, dragForce: 0.4 });
      const translation = link === 0 ? [0.14 * Math.cos(chain), 0.1, 0.14 * Math.sin(chain)] : [0, -0.08, 0];
      nodes.push({ name: `hair-${chain}-${link}`, translation, rotation: turn(0.05, link, 0.03).toArray(), children: [] });
    }
    springs.push({ joints, colliderGroups: [0], center: chain % 2 ? 0 : undefined });
  }
  const extended = (shape) => ({ VRMC_springBone_extended_collider: { specVersion: "1.0", shape } });
  const nowhere = { sphere: { offset: [0, -100, 0], radius: 0 } };
  const colliders = [
    { node: 1, shape: { sphere: { offset: [0, 0.02, 0], radius: 0.11 } } },
    { node: 0, shape: { capsule: { offset: [0.02, 0, 0], tail: [0, 0.35, 0.01], radius: 0.1 } } },
    { node: 0, shape: nowhere, extensions: extended({ plane: { offset: [0, 0, -0.2], normal: [0, 0, 1] } }) },
    { node: 1, shape: nowhere, extensions: extended({ sphere: { radius: 0.38, inside: true } }) },
  ];
  return {
    asset: { version: "2.0" },
    extensionsUsed: ["VRMC_springBone", "VRMC_springBone_extended_collider"],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes,
    extensions: { VRMC_springBone: { specVersion: "1.0", colliders, colliderGroups: [{ colliders: [0, 1, 2, 3] }], springs } },
  };
}

/** The JSON of a binary glTF, without what needs a browser. */
function withoutMeshes(bytes) {
  const { asset, scene, scenes, nodes, extensions, extensionsUsed } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  const bare = nodes.map((node) => ({ ...node, mesh: undefined, skin: undefined }));
  return { asset, scene, scenes, nodes: bare, extensions, extensionsUsed };
}

/** Two seconds in which the character walks a curve, sways and shakes its head. */
function motion(json, nodes) {
  const bones = json.extensions.VRM?.humanoid.humanBones.map(({ bone, node }) => [bone, node]);
  const indices = Object.fromEntries(bones ?? Object.entries(json.extensions.VRMC_vrm?.humanoid.humanBones ?? {}).map(([bone, { node }]) => [bone, node]));
  const [hips, head] = [indices.hips ?? 0, indices.head ?? 1];
  const turned = (index, further) => [json.nodes[index].name, nodes[index].quaternion.clone().multiply(further).toArray()];
  return Array.from({ length: 121 }, (_, frame) => {
    const time = frame * STEP;
    return {
      position: [0.3 * Math.sin(2 * time), 0.04 * Math.sin(9 * time), 0.4 * time * time],
      rotation: turn(0, 0.8 * time, 0).toArray(),
      joints: Object.fromEntries([
        turned(hips, turn(0.15 * Math.sin(3 * time), 0, 0.1 * Math.sin(5 * time))),
        turned(head, turn(0.3 * Math.sin(4 * time), 0.5 * Math.sin(6 * time), 0)),
      ]),
    };
  });
}

/** Gives each frame's rotations by name, and the nanoseconds that a joint's step took. */
function simulate({ scene, userData }, byName, frames) {
  const manager = userData.vrmSpringBoneManager;
  const swinging = new Set([...manager.joints].map((joint) => joint.bone));
  let milliseconds = 0;
  const trace = frames.map(({ position, rotation, joints }, frame) => {
    scene.position.fromArray(position);
    scene.quaternion.fromArray(rotation);
    Object.entries(joints).forEach(([name, value]) => byName.get(name).quaternion.fromArray(value));
    scene.updateMatrixWorld(true);
    const start = performance.now();
    if (frame === 0) manager.reset();
    else manager.update(STEP);
    milliseconds += frame === 0 ? 0 : performance.now() - start;
    return [...byName].filter(([, node]) => swinging.has(node)).map(([name, node]) => [name, node.quaternion.clone()]);
  });
  return { trace, nanoseconds: (milliseconds * 1e6) / (swinging.size * (frames.length - 1)) };
}

/**
 * three-vrm measures a bone from where its joint is to where its child was a step ago, so bones seem to stretch as
 * they move. The specification keeps their length, and so does three-vrm once the child is brought up to date.
 */
function keepLengths(manager) {
  for (const joint of manager.joints) {
    const update = joint.update.bind(joint);
    joint.update = (seconds) => {
      joint.child?.updateMatrix();
      joint.child?.updateWorldMatrix(false, false);
      update(seconds);
    };
  }
}

async function check(program, path, json, isTimed) {
  const loader = new GLTFLoader().register((parser) => new VRMSpringBoneLoaderPlugin(parser));
  const gltf = await loader.parseAsync(JSON.stringify(json), "");
  const nodes = await gltf.parser.getDependencies("node");
  const byName = new Map(nodes.map((node, index) => [json.nodes[index].name, node]));
  const frames = motion(json, nodes);
  const run = (...words) => JSON.parse(execFileSync(program, [path, ...words], { input: JSON.stringify(frames), maxBuffer: 1 << 30 }));
  const ours = run();
  const apart = (a, b) => (2 * Math.asin(Math.min(1, Math.hypot(...a.clone().invert().multiply(b).toArray().slice(0, 3)))) * 180) / Math.PI;
  const worst = (trace) => Math.max(...trace.flatMap((joints, frame) => joints.map(([name, value]) => apart(value, new Quaternion().fromArray(ours[frame][name])))));
  const stretching = worst(simulate(gltf, byName, frames).trace);
  const times = Array.from({ length: isTimed ? 200 : 0 }, () => simulate(gltf, byName, frames).nanoseconds);
  keepLengths(gltf.userData.vrmSpringBoneManager);
  const { trace } = simulate(gltf, byName, frames);
  const swing = Math.max(...trace.flatMap((joints) => joints.map(([, value], index) => apart(value, trace[0][index][1]))));
  const holds = worst(trace) <= LIMIT_DEGREES && swing > 10;
  const figures = `differ by ${worst(trace).toFixed(4)}°, or by ${stretching.toFixed(4)}° from bones that stretch`;
  console.log(`${holds ? "ok  " : "FAIL"} ${basename(path)}: ${trace[0].length} joints swing up to ${swing.toFixed(0)}°, and ${figures}`);
  if (isTimed) {
    const [alone, inCrowd] = run("--time");
    console.log(`     ns for a joint: three-vrm ${Math.min(...times).toFixed(0)}, alone ${alone.toFixed(1)}, in a crowd ${inCrowd.toFixed(1)}`);
  }
  return holds;
}

const [program, ...words] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "springs-"));
try {
  const made = join(folder, "made.gltf");
  writeFileSync(made, JSON.stringify(madeAvatar()));
  const given = words.filter((word) => word !== "--time").map((path) => [path, withoutMeshes(readFileSync(path))]);
  for (const [path, json] of [[made, madeAvatar()], ...given]) {
    if (!(await check(program, path, json, words.includes("--time")))) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
