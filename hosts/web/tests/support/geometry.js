import assert from "node:assert/strict";

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const placed = (x, y, z) => [...IDENTITY.slice(0, 12), x, y, z, 1];
export const position = (frame, joint) => Array.from(frame.joint(joint).subarray(12, 15));
export const distance = (a, b) => Math.hypot(...a.map((part, index) => part - b[index]));

export function assertNear(found, expected, tolerance) {
  const [a, b] = [found, expected].map((value) => (typeof value === "number" ? [value] : Array.from(value)));
  assert.equal(a.length, b.length);
  assert.ok(
    a.every((part, index) => Math.abs(part - b[index]) <= tolerance),
    `${a} is not within ${tolerance} of ${b}`,
  );
}
