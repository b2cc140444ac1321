/** Steering a matched character. */

import { checkOptions } from "./checks.js";
import type { MatrixLike, Vector, VectorLike } from "./values.js";
import { check, wasm } from "./wasm/instance.js";
import { matrix, maybeVector, nameList, readVector, room, vector } from "./wasm/scratch.js";

export interface SteerOptions {
  /** The way to face, wherever it goes. */
  facing?: VectorLike;
  /** Plays only the takes with just these tags. */
  tags?: readonly string[];
  /** The game's capsule, if that leads. */
  following?: { position: VectorLike; velocity: VectorLike };
}

/** Where a character is to be in 1/3, 2/3 and 1 s, and where its take will have it, in model space. */
export interface Paths {
  wanted: Vector[];
  chosen: Vector[];
}

const STEER_OPTIONS = ["facing", "tags", "following"];

/** @internal */
export function steer(
  character: number,
  place: MatrixLike,
  velocity: VectorLike,
  options: SteerOptions,
): void {
  checkOptions(options, STEER_OPTIONS);
  const facing = maybeVector(options.facing);
  const tags = options.tags ? nameList(options.tags) : 0;
  const capsule = options.following ? vector(options.following.position) : 0;
  const capsuleVelocity = options.following ? vector(options.following.velocity) : 0;
  check(
    wasm.character_steer(character, matrix(place), vector(velocity), facing, tags, capsule, capsuleVelocity),
  );
}

/** @internal */
export function readPaths(character: number): Paths | null {
  const result = room(18);
  if (wasm.character_paths(character, result) === 0) return null;
  const point = (index: number): Vector => readVector(result + index * 12, { x: 0, y: 0, z: 0 });
  return { wanted: [0, 1, 2].map(point), chosen: [3, 4, 5].map(point) };
}
