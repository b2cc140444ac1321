import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";

export const PACKAGE = resolve(import.meta.dirname, "../..");
export const ROOT = resolve(PACKAGE, "../..");
export const DEMO = `${PACKAGE}/site/demo`;
export const MANNEQUIN = `${ROOT}/crates/sinew-mannequin/assets`;
export const STORED = `${ROOT}/crates/sinew-cli/tests/stored`;

export const file = (path) => ({ name: basename(path), bytes: readFileSync(path) });
export const text = (name, contents) => ({ name, bytes: Buffer.from(contents) });

/** The code blocks of the manual's page, in order. */
export function manual(language) {
  const blocks = readFileSync(`${ROOT}/docs/web.md`, "utf8").matchAll(/```(\w+)\n(.*?)```/gs);
  return Array.from(blocks).flatMap((block) => (block[1] === language ? [block[2]] : []));
}

/** A capture in centimetres with other names and lengths than the mannequin's. Its left arm goes from level to upright in a second. */
export function wave() {
  const joint = (name, offset, ...children) => {
    const below =
      children.length > 0
        ? children.join("\n")
        : `End Site\n{\nOFFSET ${offset.map((part) => part / 2).join(" ")}\n}`;
    return `JOINT ${name}\n{\nOFFSET ${offset.join(" ")}\nCHANNELS 3 Zrotation Xrotation Yrotation\n${below}\n}`;
  };
  const chain = (side, [first, ...rest]) =>
    joint(side + first[0], first[1], ...(rest.length > 0 ? [chain(side, rest)] : []));
  const arm = (side, x) =>
    chain(side, [
      ["Shoulder", [4 * x, 16, 0]],
      ["Arm", [14 * x, 0, 0]],
      ["ForeArm", [30 * x, 0, 0]],
      ["Hand", [26 * x, 0, 0]],
    ]);
  const leg = (side, x) =>
    chain(side, [
      ["UpLeg", [9 * x, -4, 0]],
      ["Leg", [0, -42, 1]],
      ["Foot", [0, -42, -1]],
      ["ToeBase", [0, -7, 13]],
    ]);
  const chest = joint(
    "Spine1",
    [0, 18, 0],
    joint("Neck", [0, 20, 0], joint("Head", [0, 10, 0])),
    arm("Left", 1),
    arm("Right", -1),
  );
  const joints = [joint("Spine", [0, 10, 0], chest), leg("Left", 1), leg("Right", -1)].join("\n");
  const names = Array.from(joints.matchAll(/JOINT (\w+)/g), (found) => found[1]);
  const frames = Array.from({ length: 31 }, (_, frame) => {
    return `0 96 0 0 0 0 ${names.map((name) => `${name === "LeftArm" ? frame * 3 : 0} 0 0`).join(" ")}`;
  });
  const root =
    "ROOT Hips\n{\nOFFSET 0 96 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
  return text(
    "Wave.bvh",
    `HIERARCHY\n${root}\n${joints}\n}\nMOTION\nFrames: 31\nFrame Time: 0.0333333\n${frames.join("\n")}\n`,
  );
}

/** Changes the JSON of a .glb. */
export function editGlb(bytes, edit) {
  const length = bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, 20 + length));
  edit(json);
  const written = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([written, Buffer.alloc(-written.length & 3, " ")]);
  const whole = Buffer.concat([bytes.subarray(0, 20), padded, bytes.subarray(20 + length)]);
  whole.writeUInt32LE(whole.length, 8);
  whole.writeUInt32LE(padded.length, 12);
  return whole;
}
