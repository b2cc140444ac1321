import type { MatrixArray, Quaternion, QuaternionLike, Vector, VectorLike } from "./values.js";
import { check, wasm } from "./wasm/instance.js";
import { reply } from "./wasm/reply.js";
import type { Resource } from "./wasm/resource.js";
import { matrix, nameList, quaternion, readMatrix, vector } from "./wasm/scratch.js";

/** A capsule, and where the animation has it in the world. */
export interface Body {
  joint: string;
  /** In the body's own space. */
  ends: [Vector, Vector];
  radius: number;
  mass: number;
  position: Vector;
  rotation: Quaternion;
  velocity: Vector;
  angularVelocity: Vector;
  link: BodyLink | null;
}

/** What joins a body to its parent. */
export interface BodyLink {
  parent: number;
  inParent: { position: Vector; rotation: Quaternion };
  inBody: { position: Vector; rotation: Quaternion };
  /** The least and the most angle about each axis. */
  limits: [number, number][];
}

/** Hands a player's pose to the game's physics, and takes it back. */
export class Ragdoll {
  readonly #player: Resource;

  /** @internal */
  constructor(player: Resource) {
    check(wasm.ragdoll_add(player.handle));
    this.#player = player;
  }

  /** The bodies as of the last evaluation, parents first. */
  readBodies(): Body[] {
    check(wasm.ragdoll_bodies(this.#player.handle));
    return reply();
  }

  /** Says where the physics has a body. */
  setBody(body: number, position: VectorLike, rotation: QuaternionLike, weight = 1): void {
    check(wasm.ragdoll_set_body(this.#player.handle, body, vector(position), quaternion(rotation), weight));
  }

  /** Fades from the bodies back to the animation. */
  release(seconds: number): void {
    check(wasm.ragdoll_release(this.#player.handle, seconds));
  }

  /** Plays the clip that starts most like the bodies, and gives its name. It moves `place` to lie as they do. */
  getUp(clips: readonly string[], place: MatrixArray, seconds = 0.6): string {
    const address = matrix(place);
    const chosen = check(wasm.ragdoll_get_up(this.#player.handle, nameList(clips), address, seconds));
    readMatrix(address, place);
    return clips[chosen];
  }
}
