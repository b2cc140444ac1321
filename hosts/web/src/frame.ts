import type { Box } from "./asset.js";
import { beginQueries, endQueries, type Ground } from "./ground.js";
import type { MatrixArray } from "./values.js";
import { check, wasm } from "./wasm/instance.js";
import { Loan } from "./wasm/loan.js";
import { name } from "./wasm/names.js";
import { Resource } from "./wasm/resource.js";
import { readMatrix, readVector, room } from "./wasm/scratch.js";

/**
 * What a palette has for each bone: 16 floats by columns, 12 floats by rows, or a dual quaternion of 8 floats,
 * real and then dual.
 */
export type PaletteFormat = "mat4" | "mat3x4" | "dualQuat";

/**
 * A player's pose, until its next evaluation.
 *
 * The arrays are views of the runtime's memory. Ask for them in each frame, which costs nothing: one that is kept is
 * detached, and so empty, once the memory grows or any that was lent is freed.
 */
export class Frame extends Resource {
  readonly #palette = this.lend(new Loan(Float32Array));
  readonly #stretch = this.lend(new Loan(Float32Array));
  readonly #morphWeights = this.lend(new Loan(Float32Array));
  readonly #visibility = this.lend(new Loan(Uint8Array));

  /** @internal */
  constructor(character: number, format: PaletteFormat) {
    super(check(wasm.frame_new(character, name(format))), wasm.frame_free);
  }

  /** @internal */
  protected get kind(): string {
    return "frame's player";
  }

  /** @internal */
  evaluate(character: number, ground: Ground | undefined): void {
    const spans = room(8);
    const handle = this.handle;
    beginQueries(ground);
    const status = wasm.frame_evaluate(handle, character, spans);
    if (status >= 0) {
      this.#palette.follow(spans, 0);
      this.#stretch.follow(spans, 1);
      this.#morphWeights.follow(spans, 2);
      this.#visibility.follow(spans, 3);
    }
    endQueries();
    check(status);
  }

  /** The transforms that a skinning shader takes. */
  get palette(): Float32Array {
    return this.viewOf(this.#palette);
  }

  /** With dual quaternions, 3×4 matrices to skin with first. It is empty while no bone is scaled. */
  get stretch(): Float32Array {
    return this.viewOf(this.#stretch);
  }

  get morphWeights(): Float32Array {
    return this.viewOf(this.#morphWeights);
  }

  /** 1 for each mesh that is to be drawn. */
  get visibility(): Uint8Array {
    return this.viewOf(this.#visibility);
  }

  /** A joint's matrix in model space. It may also be given by its index or its role, or be `leftGrip` or `rightGrip`. */
  joint(joint: string | number): Float32Array;
  joint<T extends MatrixArray>(joint: string | number, out: T): T;
  joint(joint: string | number, out: MatrixArray = new Float32Array(16)): MatrixArray {
    const result = room(16);
    if (typeof joint === "number") check(wasm.frame_joint_at(this.handle, joint, result));
    else check(wasm.frame_joint(this.handle, name(joint), result));
    return readMatrix(result, out);
  }

  /** A box in model space around the meshes in this pose, or `null` if there are none. It needs a palette of matrices. */
  bounds(out: Box = { min: { x: 0, y: 0, z: 0 }, max: { x: 0, y: 0, z: 0 } }): Box | null {
    const result = room(6);
    if (check(wasm.frame_bounds(this.handle, result)) === 0) return null;
    readVector(result, out.min);
    readVector(result + 12, out.max);
    return out;
  }
}
