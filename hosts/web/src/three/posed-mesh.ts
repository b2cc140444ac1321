import * as THREE from "three";
import type { ModelMesh } from "./model.js";
import type { PaletteSkeleton } from "./skeleton.js";

const bone = new THREE.Matrix4();
const blend = new THREE.Matrix4();

/** A skinned mesh whose palette is in its parent's space. */
export class PosedMesh extends THREE.SkinnedMesh {
  declare skeleton: PaletteSkeleton;
  readonly #own: PaletteSkeleton;

  constructor(mesh: ModelMesh, skeleton: PaletteSkeleton, bounds: THREE.Sphere) {
    super(mesh.geometry, mesh.material);
    this.skeleton = this.#own = skeleton;
    this.bindMode = THREE.DetachedBindMode;
    this.boundingSphere = bounds;
  }

  /** `SkeletonUtils.clone` binds a copy of the first character's skeleton, which has no bones to give a pose. */
  override bind(): void {
    this.skeleton = this.#own;
  }

  /** There is no bind matrix to invert. */
  override updateMatrixWorld(force?: boolean): void {
    THREE.Object3D.prototype.updateMatrixWorld.call(this, force);
  }

  /** The character keeps one sphere up to date for all its meshes. */
  override computeBoundingSphere(): void {}

  /** For raycasts and exact boxes. */
  override applyBoneTransform<T extends THREE.Vector3 | THREE.Vector4>(vertex: number, target: T): T {
    const { skinIndex, skinWeight } = this.geometry.attributes;
    blend.elements.fill(0);
    for (let slot = 0; slot < 4; slot++) {
      bone.fromArray(this.skeleton.palette, skinIndex.getComponent(vertex, slot) * 16);
      const weight = skinWeight.getComponent(vertex, slot);
      for (let index = 0; index < 16; index++) blend.elements[index] += bone.elements[index] * weight;
    }
    return target.applyMatrix4(blend) as T;
  }
}
