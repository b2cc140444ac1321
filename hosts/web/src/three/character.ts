import { Box3, LineSegments, Points, Sphere } from "three";
import type { Frame } from "../frame.js";
import type { ActorOptions } from "./actor.js";
import { LoneActor } from "./lone-actor.js";
import { checkModel, type Model, type ModelMesh } from "./model.js";
import { PosedMesh } from "./posed-mesh.js";
import { PaletteSkeleton } from "./skeleton.js";

/** Up to so many bones, a palette is one row of a texture that every GPU can make. */
const BONES_IN_A_ROW = 512;
const box = new Box3();

/** One character, with a child for each of its model's meshes and no objects for its joints. */
export class Character extends LoneActor {
  readonly model: Model;
  /** In the order of the model's. Their `visible` is the game's, until a clip shows or hides them. */
  readonly meshes: readonly (PosedMesh | LineSegments | Points)[];
  readonly #options: ActorOptions;
  readonly #skeleton: PaletteSkeleton;
  readonly #bounds = new Sphere();
  /** What the clips last said of each mesh, and of each morph. */
  readonly #visibility: Int8Array;
  readonly #morphWeights: Float32Array;

  constructor(model: Model, options: ActorOptions = {}) {
    super(checkModel(model).asset, options);
    const { bones, morphs } = model.asset.info;
    this.model = model;
    this.#options = options;
    const width = bones.length <= BONES_IN_A_ROW ? bones.length * 4 : 4;
    this.#skeleton = new PaletteSkeleton(() => this.player.frame.palette, width);
    this.#visibility = new Int8Array(model.meshes.length).fill(-1);
    this.#morphWeights = new Float32Array(morphs.length).fill(NaN);
    this.meshes = model.meshes.map((mesh) => this.#addMesh(mesh));
    this.show(this.player.evaluate(() => null));
  }

  #addMesh(mesh: ModelMesh): PosedMesh | LineSegments | Points {
    const isSkinned = mesh.corners === 3;
    const object = isSkinned ? new PosedMesh(mesh, this.#skeleton, this.#bounds) : rigid(mesh);
    object.name = mesh.name;
    object.castShadow = object.receiveShadow = isSkinned;
    object.matrixAutoUpdate = false;
    object.matrixWorldNeedsUpdate = true;
    const names = mesh.morphs.map((morph, target) => [this.player.info.morphs[morph], target] as const);
    if (names.length > 0) object.morphTargetDictionary = Object.fromEntries(names);
    this.add(object);
    return object;
  }

  /** @internal */
  protected show(frame: Frame): void {
    this.#skeleton.refresh();
    if (frame.bounds(box) !== null) surround(box, this.#bounds);
    for (let index = 0; index < this.meshes.length; index++) this.#showMesh(index, frame);
    this.#visibility.set(frame.visibility);
    this.#morphWeights.set(frame.morphWeights);
  }

  /** Only changes are written, so that the game can set what no clip does. */
  #showMesh(index: number, frame: Frame): void {
    const object = this.meshes[index];
    const isVisible = frame.visibility[index];
    if (isVisible !== this.#visibility[index]) object.visible = isVisible === 1;
    const morphs = this.model.meshes[index].morphs;
    for (let target = 0; target < morphs.length; target++) {
      const weight = frame.morphWeights[morphs[target]];
      if (weight !== this.#morphWeights[morphs[target]]) object.morphTargetInfluences![target] = weight;
    }
    if (object instanceof PosedMesh) {
      // It is computed again when it is asked for.
      object.boundingBox = null!;
    } else {
      // The shaders of three.js do not skin these, so they go with their first vertex.
      object.matrix.fromArray(frame.palette, object.geometry.attributes.skinIndex.getX(0) * 16);
      object.matrixWorldNeedsUpdate = true;
    }
  }

  /** Another with the same options, place, materials and props, which plays nothing yet. */
  override clone(): this {
    const other = new Character(this.model, this.#options);
    this.meshes.forEach(({ material, visible, castShadow, receiveShadow }, index) => {
      Object.assign(other.meshes[index], { material, visible, castShadow, receiveShadow });
    });
    return this.finishClone(other, this.meshes) as this;
  }

  override dispose(): void {
    super.dispose();
    this.#skeleton.dispose();
  }
}

function rigid({ corners, geometry, material }: ModelMesh): LineSegments | Points {
  return corners === 2 ? new LineSegments(geometry, material) : new Points(geometry, material);
}

/** As `getBoundingSphere`, which makes garbage of the number that it passes. */
function surround({ min, max }: Box3, sphere: Sphere): void {
  sphere.center.addVectors(min, max).multiplyScalar(0.5);
  sphere.radius = Math.sqrt((max.x - min.x) ** 2 + (max.y - min.y) ** 2 + (max.z - min.z) ** 2) / 2;
}
