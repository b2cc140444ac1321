import type { Character } from "sinew-animation/three";
import * as THREE from "three";

const UP = new THREE.Vector3(0, 1, 0);
const PLAIN = new THREE.Color(0x6cc8ff);
const CHOSEN = new THREE.Color(0xff8a5c);

/** From the origin to 1 on Y, widest near its start. */
const SHAPE = new THREE.LatheGeometry(
  [new THREE.Vector2(0, 0), new THREE.Vector2(1, 0.18), new THREE.Vector2(0, 1)],
  4,
);
const LOOK = new THREE.MeshStandardMaterial({
  flatShading: true,
  depthTest: false,
  transparent: true,
  emissive: 0x14202c,
});

/** A character's skeleton, drawn over its meshes. */
export class Bones extends THREE.Group {
  /** The character's. */
  size = 1;
  /** The joint to highlight, or -1. */
  chosen = -1;
  readonly #axes = new THREE.AxesHelper();
  readonly #matrix = new THREE.Matrix4();
  readonly #bone = new THREE.Object3D();
  #character: Character | undefined;
  #mesh: THREE.InstancedMesh | undefined;
  #points: THREE.Vector3[] = [];

  constructor() {
    super();
    this.matrixAutoUpdate = false;
    Object.assign(this.#axes.material, { depthTest: false, transparent: true });
    this.#axes.renderOrder = 2;
    this.add(this.#axes);
  }

  show(character: Character): void {
    const { joints } = character.player.info;
    this.#mesh?.removeFromParent().dispose();
    this.#character = character;
    this.#points = joints.map(() => new THREE.Vector3());
    this.#mesh = new THREE.InstancedMesh(SHAPE, LOOK, joints.length);
    this.#mesh.frustumCulled = false;
    this.#mesh.renderOrder = 1;
    this.add(this.#mesh);
  }

  /** The box around the joints, in model space. */
  measure(box: THREE.Box3): void {
    box.setFromPoints(this.#locate());
  }

  #locate(): THREE.Vector3[] {
    this.#points.forEach((point, joint) => {
      this.#character!.player.frame.joint(joint, this.#matrix.elements);
      point.setFromMatrixPosition(this.#matrix);
    });
    return this.#points;
  }

  update(): void {
    const character = this.#character;
    if (!this.visible || !character || !this.#mesh) return;
    this.matrix.copy(character.matrixWorld);
    this.matrixWorldNeedsUpdate = true;
    const points = this.#locate();
    character.player.info.joints.forEach(({ parent }, joint) => {
      this.#mesh!.setMatrixAt(joint, this.#between(points[parent ?? joint], points[joint]));
      this.#mesh!.setColorAt(joint, parent === this.chosen ? CHOSEN : PLAIN);
    });
    this.#mesh.instanceMatrix.needsUpdate = true;
    if (this.#mesh.instanceColor) this.#mesh.instanceColor.needsUpdate = true;

    this.#axes.visible = this.chosen >= 0;
    if (this.chosen < 0) return;
    character.player.frame.joint(this.chosen, this.#matrix.elements);
    this.#matrix.decompose(this.#axes.position, this.#axes.quaternion, this.#axes.scale);
    this.#axes.scale.setScalar(this.size / 10);
  }

  #between(from: THREE.Vector3, to: THREE.Vector3): THREE.Matrix4 {
    const { position, quaternion, scale } = this.#bone;
    const length = from.distanceTo(to);
    const width = Math.min(length / 8, this.size / 70);
    quaternion.setFromUnitVectors(UP, position.subVectors(to, from).normalize());
    return this.#matrix.compose(from, quaternion, scale.set(width, length, width));
  }
}
