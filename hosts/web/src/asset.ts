import type { Description } from "./description.js";
import type { ModelData } from "./model.js";
import { blame, readSource, type Source } from "./source.js";
import type { Quaternion, Vector, VectorLike } from "./values.js";
import { check, init, offer, wasm } from "./wasm/instance.js";
import { name } from "./wasm/names.js";
import { reply } from "./wasm/reply.js";
import { handleOf, Resource } from "./wasm/resource.js";
import { floatAt, readVector, room, vector } from "./wasm/scratch.js";

export interface Box {
  min: Vector;
  max: Vector;
}

/** A skeleton with its meshes, clips and controllers, shared by any number of characters. They go on working after it is disposed. */
export class Asset extends Resource {
  /** Its joints, clips, controllers and so on. */
  readonly info: Description;

  private constructor(handle: number) {
    super(handle, wasm.asset_free);
    wasm.asset_describe(handle);
    this.info = reply();
  }

  /** Loads a `.sinew` file. */
  static async load(source: Source): Promise<Asset> {
    const reading = readSource(source).catch((cause: unknown) => Promise.reject(blame(source, cause)));
    const [bytes] = await Promise.all([reading, init()]);
    try {
      return new Asset(check(wasm.asset_load(offer(bytes))));
    } catch (cause) {
      throw blame(source, cause);
    }
  }

  /** @internal */
  protected get kind(): string {
    return "asset";
  }

  /** A copy of its meshes, materials and textures. */
  readModel(): ModelData {
    wasm.asset_model(this.handle);
    return reply();
  }

  /** A new asset that also has the clips of a pack or a library. */
  withPack(pack: Asset): Asset {
    return new Asset(check(wasm.asset_with_pack(this.handle, assetHandle(pack))));
  }

  /** A new asset whose palette also moves a part, such as armour. */
  withRoomFor(part: Asset): Asset {
    return new Asset(check(wasm.asset_with_room_for(this.handle, assetHandle(part))));
  }

  /** The part's meshes, bound to this asset's palette. */
  fit(part: Asset): Asset {
    return new Asset(check(wasm.asset_fit(this.handle, assetHandle(part))));
  }

  /** The box in model space around the meshes, throughout a clip. */
  bounds(clip: string): Box {
    check(wasm.asset_bounds(this.handle, name(clip)));
    return reply();
  }

  /** The rotation about Y with which it faces a direction. */
  rotationToFace(direction: VectorLike, out: Quaternion = { x: 0, y: 0, z: 0, w: 1 }): Quaternion {
    const result = room(4);
    wasm.asset_rotation_to_face(this.handle, vector(direction), result);
    readVector(result, out).w = floatAt(result, 3);
    return out;
  }

  /** The clip speed at which a cycle suits a ground speed, along with a stride warp. */
  pace(clip: string, speed: number): number {
    const result = room(1);
    check(wasm.stride_pace(this.handle, name(clip), speed, result));
    return floatAt(result);
  }
}

/** @internal */
export function assetHandle(asset: Asset): number {
  return handleOf(asset, Asset, "an Asset");
}
