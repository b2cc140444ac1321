/** Small values on their way in and out. They go round a ring that is larger than any one call needs. */

import { unexpected } from "../checks.js";
import type { MatrixArray, MatrixLike, QuaternionLike, Vector, VectorLike } from "../values.js";
import { heap, wasm } from "./instance.js";
import { name } from "./names.js";

const RING = 256;
const MOST_NAMES = 16;

let first = 0;
let next = 0;

/** The address of room for so many words. */
export function room(words: number): number {
  first ||= wasm.scratch_new(RING);
  if (next + words > RING) next = 0;
  next += words;
  return first + (next - words) * 4;
}

export function floatAt(address: number, index = 0): number {
  return heap().floats[(address >> 2) + index];
}

export function wordAt(address: number, index = 0): number {
  return heap().words[(address >> 2) + index];
}

export function maybeNumber(value: number | undefined | null): number {
  if (value === undefined || value === null) return 0;
  const address = room(1);
  heap().floats[address >> 2] = value;
  return address;
}

export function floats(values: ArrayLike<number>, count: number): number {
  if (values?.length !== count) throw unexpected(values, `${count} numbers`);
  const address = room(count);
  const memory = heap().floats;
  for (let index = 0; index < count; index++) memory[(address >> 2) + index] = values[index];
  return address;
}

export function vector(value: VectorLike): number {
  if (typeof value !== "object" || value === null || !("x" in value)) return floats(value, 3);
  const address = room(4);
  const memory = heap().floats;
  memory[address >> 2] = value.x;
  memory[(address >> 2) + 1] = value.y;
  memory[(address >> 2) + 2] = value.z;
  return address;
}

export function maybeVector(value: VectorLike | undefined | null): number {
  return value === undefined || value === null ? 0 : vector(value);
}

export function quaternion(value: QuaternionLike): number {
  if (!("w" in value)) return floats(value, 4);
  const address = vector(value);
  heap().floats[(address >> 2) + 3] = value.w;
  return address;
}

export function maybeQuaternion(value: QuaternionLike | undefined | null): number {
  return value === undefined || value === null ? 0 : quaternion(value);
}

export function matrix(value: MatrixLike): number {
  return floats((value as { elements?: number[] })?.elements ?? (value as ArrayLike<number>), 16);
}

export function nameList(texts: readonly string[]): number {
  if (!Array.isArray(texts) || texts.length > MOST_NAMES) {
    throw unexpected(texts, `a list of at most ${MOST_NAMES} names`);
  }
  const address = room(MOST_NAMES);
  for (let index = 0; index < MOST_NAMES; index++) {
    const number = index < texts.length ? name(texts[index]) : 0;
    heap().words[(address >> 2) + index] = number;
  }
  return address;
}

export function readVector<T extends Vector>(address: number, out: T): T {
  const memory = heap().floats;
  out.x = memory[address >> 2];
  out.y = memory[(address >> 2) + 1];
  out.z = memory[(address >> 2) + 2];
  return out;
}

/** A number that a function returns may become garbage, so the yaw is stored here. */
export function readMotion<T extends Vector & { yaw: number }>(address: number, out: T): T {
  out.yaw = heap().floats[(address >> 2) + 3];
  return readVector(address, out);
}

export function readMatrix<T extends MatrixArray>(address: number, out: T): T {
  if (out?.length !== 16)
    throw new TypeError("expected an array of 16 numbers, such as a matrix's `elements`");
  const memory = heap().floats;
  for (let index = 0; index < 16; index++) out[index] = memory[(address >> 2) + index];
  return out;
}
