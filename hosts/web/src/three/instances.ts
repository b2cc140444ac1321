/** One of a crowd's meshes, for all its members in one draw call. */

import * as THREE from "three";
import type { ModelMesh } from "./model.js";
import type { PaletteSkeleton } from "./skeleton.js";

/** The first bone of a member that is not drawn. */
export const HIDDEN = -1;

const SKINNING = "skinning_pars_vertex";
const FIRST_BONE = "sinewFirstBone";
let hasExtendedSkinning = false;

/**
 * Has skinning add each instance's first bone. This is done to the chunk that all materials share, so that shadows,
 * override materials and the game's own work too. three.js itself never skins an instanced mesh.
 */
function extendSkinning(): void {
  if (hasExtendedSkinning) return;
  hasExtendedSkinning = true;
  THREE.ShaderChunk[SKINNING] += `
#if defined( USE_SKINNING ) && defined( USE_INSTANCING )
  attribute float ${FIRST_BONE};
  mat4 getInstanceBoneMatrix( const in float bone ) {
    return ${FIRST_BONE} < 0.0 ? mat4( 0.0 ) : getBoneMatrix( ${FIRST_BONE} + bone );
  }
  #define getBoneMatrix getInstanceBoneMatrix
#endif
`;
}

export class Instances extends THREE.InstancedMesh {
  readonly isSkinnedMesh = true;
  readonly bindMatrix = new THREE.Matrix4();
  readonly bindMatrixInverse = new THREE.Matrix4();
  readonly skeleton: PaletteSkeleton;
  readonly #morphs: readonly number[];
  #firstBones = new THREE.InstancedBufferAttribute(new Float32Array(), 1);

  constructor(mesh: ModelMesh, skeleton: PaletteSkeleton) {
    super(mesh.geometry.clone(), mesh.material, 0);
    extendSkinning();
    this.name = mesh.name;
    this.skeleton = skeleton;
    this.#morphs = mesh.morphs;
    this.castShadow = this.receiveShadow = true;
    // The members may be anywhere. The sphere serves only to sort draw calls.
    this.frustumCulled = false;
    this.boundingSphere = new THREE.Sphere();
    if (mesh.morphs.length > 0) this.morphTargetInfluences = mesh.morphs.map(() => 0);
  }

  /** Takes the members' matrices, and makes as much room of its own. */
  reserve(matrices: THREE.InstancedBufferAttribute): void {
    // The renderer frees only the buffers of the attributes that it finds at a disposal.
    this.dispose();
    this.instanceMatrix = matrices;
    this.#firstBones = new THREE.InstancedBufferAttribute(new Float32Array(matrices.count), 1);
    this.geometry.setAttribute(FIRST_BONE, this.#firstBones);
    if (this.#morphs.length === 0) return;
    // A row has the weight of the mesh itself, and then each target's.
    const width = this.#morphs.length + 1;
    const rows = new Float32Array(width * matrices.count).fill(1);
    this.morphTexture = new THREE.DataTexture(rows, width, matrices.count, THREE.RedFormat, THREE.FloatType);
  }

  /** Members after the last that shows are left out, so a mesh that none shows is not drawn at all. */
  setCount(members: number): void {
    // It is computed again when it is asked for.
    this.boundingBox = null;
    this.count = members;
    while (this.count > 0 && this.#firstBones.array[this.count - 1] === HIDDEN) this.count--;
  }

  setFirstBone(member: number, firstBone: number): void {
    if (this.#firstBones.array[member] === firstBone) return;
    this.#firstBones.array[member] = firstBone;
    this.#firstBones.needsUpdate = true;
  }

  /** `weights` are those of all the asset's morphs. */
  setMorphs(member: number, weights: Float32Array): void {
    if (this.morphTexture === null) return;
    const rows = this.morphTexture.image.data as Float32Array;
    const first = member * (this.#morphs.length + 1) + 1;
    for (let target = 0; target < this.#morphs.length; target++)
      rows[first + target] = weights[this.#morphs[target]];
    this.morphTexture.needsUpdate = true;
  }

  /** It would meet the bind pose, which is not what shows. */
  override raycast(): void {}

  override dispose(): this {
    super.dispose();
    this.geometry.dispose();
    return this;
  }
}
