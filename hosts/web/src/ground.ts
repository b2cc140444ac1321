import { unexpected } from "./checks.js";
import type { Vector } from "./values.js";
import { heap, host } from "./wasm/instance.js";
import { setLocked } from "./wasm/resource.js";
import { readVector } from "./wasm/scratch.js";

/**
 * The height of a flat floor; or a function that gives the height of the ground below a point in the world, or `null`
 * where there is none. On a slope it also sets `normal`. `character` is an index in a crowd. It may not call Sinew.
 */
export type Ground = number | ((point: Readonly<Vector>, normal: Vector, character: number) => number | null);

const point = { x: 0.5, y: 0.5, z: 0.5 };
const normal = { x: 0.5, y: 0.5, z: 0.5 };
let current: Ground | undefined;
let failure: { error: unknown } | undefined;

// An exception must not pass through the runtime, which would be left half way.
host.find_ground = (character, query) => {
  if (failure) return false;
  setLocked(true);
  try {
    return find(character, query);
  } catch (error) {
    failure = { error };
    return false;
  } finally {
    setLocked(false);
  }
};

function find(character: number, query: number): boolean {
  normal.x = normal.z = 0;
  normal.y = 1;
  const height =
    typeof current === "number" ? current : current?.(readVector(query, point), normal, character);
  if (height === null || height === undefined) return false;
  if (!Number.isFinite(height)) throw unexpected(height, "the ground's height");
  const memory = heap().floats;
  memory[(query >> 2) + 1] = height;
  memory[(query >> 2) + 3] = normal.x;
  memory[(query >> 2) + 4] = normal.y;
  memory[(query >> 2) + 5] = normal.z;
  return true;
}

/** @internal Before anything has changed. */
export function checkGround(ground: Ground | undefined, hasFeet: boolean): void {
  if (ground === undefined && hasFeet)
    throw new Error("a character with feet needs the ground: a height or a function");
  if (ground === undefined || typeof ground === "function" || Number.isFinite(ground)) return;
  throw unexpected(ground, "the ground, as a height or a function");
}

/** @internal Before a call that may ask for the ground. */
export function beginQueries(ground: Ground | undefined): void {
  current = ground;
}

/** @internal After it. Throws what the game's function has thrown. */
export function endQueries(): void {
  const thrown = failure;
  current = failure = undefined;
  if (thrown) throw thrown.error;
}
