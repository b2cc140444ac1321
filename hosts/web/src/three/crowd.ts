import { DynamicDrawUsage, InstancedBufferAttribute, type InstancedMesh, Matrix4, Object3D } from "three";
import { Crowd } from "../crowd.js";
import { checkGround, type Ground } from "../ground.js";
import type { Player } from "../player.js";
import { Actor, type ActorOptions } from "./actor.js";
import { HIDDEN, Instances } from "./instances.js";
import { checkModel, type Model } from "./model.js";
import { PaletteSkeleton } from "./skeleton.js";

const TEXTURE_WIDTH = 1024;
const place = new Matrix4();

/** One character of an `InstancedCrowd`. It starts as the crowd's child. */
export class CrowdMember extends Actor {
  readonly #crowd: InstancedCrowd;
  /** @internal The crowd's number for each of its sockets. */
  readonly socketNumbers: number[] = [];

  /** @internal */
  constructor(crowd: InstancedCrowd, options: ActorOptions) {
    super(crowd.model.asset, options);
    this.#crowd = crowd;
  }

  /** @internal */
  protected placeSocket(socket: Object3D): void {
    this.socketNumbers.push(this.#crowd.socketNumber(socket.name));
  }

  override clone(): this {
    throw new Error("a crowd's members are made by its spawn()");
  }
}

/** Any number of characters of one model, updated in one call and drawn in one call for each mesh. */
export class InstancedCrowd extends Object3D {
  readonly model: Model;
  readonly #crowd: Crowd;
  readonly #skeleton: PaletteSkeleton;
  /** With a gap for each mesh of lines or points. */
  readonly #meshes: (Instances | undefined)[];
  readonly #members: CrowdMember[] = [];
  readonly #players: Player[] = [];
  readonly #sockets = new Map<string, number>();
  readonly #visibility: Uint8Array;
  readonly #morphWeights: Float32Array;
  readonly #hasRootMotion: boolean;
  /** Whether the member at each index was shown in the last update. */
  readonly #isShown: boolean[] = [];
  #hasFeet = false;
  #matrices = new InstancedBufferAttribute(new Float32Array(), 16);

  constructor(model: Model) {
    super();
    const { asset, meshes } = checkModel(model);
    this.model = model;
    this.#crowd = new Crowd(asset);
    this.#skeleton = new PaletteSkeleton(() => this.#crowd.texels, TEXTURE_WIDTH);
    this.#meshes = meshes.map((mesh) =>
      mesh.corners === 3 ? new Instances(mesh, this.#skeleton) : undefined,
    );
    this.#visibility = new Uint8Array(meshes.length);
    this.#morphWeights = new Float32Array(asset.info.morphs.length);
    this.#hasRootMotion = asset.info.clips.some((clip) => clip.hasRootMotion);
    for (const mesh of this.meshes) this.add(mesh);
  }

  /** What draws each of the model's meshes. Their materials, shadows and `visible` are the game's. */
  get meshes(): InstancedMesh[] {
    return this.#meshes.filter((mesh) => mesh !== undefined);
  }

  /** As of the last update or spawn. A ground function is given an index into them. */
  get members(): readonly CrowdMember[] {
    return this.#members;
  }

  /** Adds a character, which shows from the next update until its `dispose`. */
  spawn(options: ActorOptions = {}): CrowdMember {
    void this.#crowd.handle;
    const member = new CrowdMember(this, options);
    this.#members.push(member);
    this.#players.push(member.player);
    this.add(member);
    return member;
  }

  /** @internal */
  socketNumber(joint: string): number {
    const number = this.#sockets.get(joint) ?? this.#crowd.addSocket(this.model.asset, joint);
    this.#sockets.set(joint, number);
    return number;
  }

  /** Lets time pass for all members, and poses them. Only feet need the ground. */
  update(seconds: number, ground?: Ground): void {
    // As for a lone character.
    if (seconds < 0) return this.update(0, ground);
    this.#dropDisposed();
    const members = this.#members;
    if (this.#hasFeet) checkGround(ground, true);
    if (this.#hasRootMotion) {
      for (let index = 0; index < members.length; index++) {
        members[index].player.update(seconds);
        members[index].move();
      }
      this.#crowd.evaluate(this.#players, ground);
    } else {
      for (let index = 0; index < members.length; index++) members[index].sendPlace();
      this.#crowd.update(this.#players, seconds, ground);
    }
    this.#reserve();
    for (let index = 0; index < members.length; index++) this.#show(index);
    for (let mesh = 0; mesh < this.#meshes.length; mesh++) this.#meshes[mesh]?.setCount(members.length);
    this.#matrices.needsUpdate = true;
    this.#skeleton.refresh();
  }

  #dropDisposed(): void {
    let kept = 0;
    this.#hasFeet = false;
    for (let index = 0; index < this.#members.length; index++) {
      const member = this.#members[index];
      if (member.player.isDisposed) {
        member.removeFromParent();
        continue;
      }
      this.#hasFeet ||= member.player.hasFeet;
      this.#members[kept] = member;
      this.#players[kept++] = member.player;
    }
    if (kept < this.#members.length) this.#members.length = this.#players.length = kept;
  }

  #reserve(): void {
    if (this.#members.length <= this.#matrices.count) return;
    const capacity = 2 ** Math.ceil(Math.log2(this.#members.length));
    this.#matrices = new InstancedBufferAttribute(new Float32Array(capacity * 16), 16).setUsage(
      DynamicDrawUsage,
    );
    for (const mesh of this.#meshes) mesh?.reserve(this.#matrices);
    this.#isShown.length = 0;
  }

  #show(index: number): void {
    const member = this.#members[index];
    this.#placeOf(member).toArray(this.#matrices.array, index * 16);
    const isShown = member.visible && member.parent !== null;
    if (isShown !== this.#isShown[index] || member.player.info.animatesVisibility)
      this.#showMeshes(index, isShown);
    if (this.#morphWeights.length > 0) this.#showMorphs(index);
    for (let slot = 0; slot < member.sockets.length; slot++) {
      const socket = member.sockets[slot];
      this.#crowd.socket(index, member.socketNumbers[slot], socket.matrix.elements);
      socket.matrixWorldNeedsUpdate = true;
    }
  }

  /** Relative to the crowd, also if the game has given it another parent, such as a vehicle. */
  #placeOf(member: CrowdMember): Matrix4 {
    if (member.parent === this) {
      if (member.matrixAutoUpdate) member.updateMatrix();
      return member.matrix;
    }
    this.updateWorldMatrix(true, false);
    member.updateWorldMatrix(true, false);
    return place.copy(this.matrixWorld).invert().multiply(member.matrixWorld);
  }

  #showMeshes(index: number, isShown: boolean): void {
    const firstBone = index * this.model.asset.info.bones.length;
    this.#isShown[index] = isShown;
    this.#crowd.visibility(index, this.#visibility);
    for (let mesh = 0; mesh < this.#meshes.length; mesh++) {
      this.#meshes[mesh]?.setFirstBone(index, isShown && this.#visibility[mesh] === 1 ? firstBone : HIDDEN);
    }
  }

  #showMorphs(index: number): void {
    this.#crowd.morphWeights(index, this.#morphWeights);
    for (let mesh = 0; mesh < this.#meshes.length; mesh++)
      this.#meshes[mesh]?.setMorphs(index, this.#morphWeights);
  }

  override clone(): this {
    throw new Error("make another crowd with new InstancedCrowd(crowd.model)");
  }

  /** Hides it, and frees it with its members. The model stays. */
  override dispose(): void {
    for (const member of this.#members) member.dispose();
    for (const mesh of this.meshes) mesh.dispose();
    this.#skeleton.dispose();
    this.#crowd.dispose();
    this.visible = false;
    super.dispose();
  }
}
