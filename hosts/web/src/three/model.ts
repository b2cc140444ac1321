import { unexpected } from "../checks.js";
import type { BufferGeometry, Material, Texture } from "three";
import { type Asset, assetHandle } from "../asset.js";
import { buildGeometry } from "./geometry.js";
import { Materials } from "./materials.js";

export interface ModelMesh {
  readonly name: string;
  readonly geometry: BufferGeometry;
  /** Characters that are made from now on get this one. */
  material: Material;
  /** 3 for triangles, 2 for lines and 1 for points. */
  readonly corners: number;
  /** The asset's morph for each of the geometry's targets. */
  readonly morphs: readonly number[];
}

/** An asset with geometries and materials of three.js, which all its characters share. */
export class Model {
  readonly asset: Asset;
  readonly meshes: readonly ModelMesh[];
  /** What could not be shown as the file has it. */
  readonly warnings: readonly string[];
  readonly #owned: readonly (BufferGeometry | Material | Texture)[];

  private constructor(asset: Asset, meshes: ModelMesh[], materials: Materials) {
    this.asset = asset;
    this.meshes = meshes;
    this.warnings = materials.warnings;
    this.#owned = [...meshes.map((mesh) => mesh.geometry), ...materials.owned];
  }

  static async create(asset: Asset): Promise<Model> {
    assetHandle(asset);
    const data = asset.readModel();
    const materials = await Materials.decode(data);
    for (const warning of materials.warnings) console.warn(`Sinew: ${warning}`);
    const meshes = data.meshes.map((mesh) => ({
      name: mesh.name,
      geometry: buildGeometry(mesh),
      material: materials.for(mesh),
      corners: mesh.corners,
      morphs: mesh.targets.map((target) => target.morph),
    }));
    return new Model(asset, meshes, materials);
  }

  /** Frees the asset, and what is on the GPU. */
  dispose(): void {
    for (const item of this.#owned) item.dispose();
    this.asset.dispose();
  }
}

/** @internal */
export function checkModel(model: Model): Model {
  if (model instanceof Model) return model;
  throw unexpected(model, "a Model, such as a character's `model`");
}
