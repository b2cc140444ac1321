import type { Mesh, Object3D } from "three";
import type { Asset } from "../asset.js";
import type { Frame } from "../frame.js";
import type { Ground } from "../ground.js";
import { NodeLinks, type SceneNode, TRANSFORM_FLOATS } from "../nodes.js";
import { Actor, type ActorOptions } from "./actor.js";

/** Weights of a node's, and the asset's morph for each. */
interface MorphLink {
  weights: number[];
  morphs: number[];
}

/** Drives the bones and morphs of a scene that `GLTFLoader` has loaded, which becomes its child. */
export class DrivenCharacter extends Actor {
  readonly #links: NodeLinks;
  readonly #nodes: Object3D[];
  readonly #morphs: MorphLink[];

  /** The asset is converted from the scene's own file, and the scene is at rest. */
  constructor(scene: Object3D, asset: Asset, options: ActorOptions = {}) {
    super(asset, options);
    if (!scene?.isObject3D) throw new TypeError("expected an Object3D, such as a glTF's `scene`");
    const objects = levelByLevel(scene);
    const indices = new Map(objects.map((object, index) => [object, index]));
    this.#links = new NodeLinks(
      asset,
      objects.map((object) => describe(object, indices)),
    );
    this.#nodes = this.#links.links.map((link) => objects[link.node]);
    const driven = new Set(this.#nodes);
    this.#morphs = this.#links.links.flatMap((link) =>
      morphLinks(objects[link.node], asset, link.joint, driven),
    );
    this.add(scene);
    this.#show(this.player.evaluate(() => null));
  }

  /** Lets time pass, and poses it. Only feet need the ground. */
  update(seconds: number, ground?: Ground): void {
    this.player.update(seconds);
    this.move();
    this.#show(this.player.evaluate(ground));
  }

  #show(frame: Frame): void {
    const floats = this.#links.pose(frame);
    for (let index = 0; index < this.#nodes.length; index++) {
      const node = this.#nodes[index];
      const first = index * TRANSFORM_FLOATS;
      node.position.fromArray(floats, first);
      node.quaternion.fromArray(floats, first + 3);
      node.scale.fromArray(floats, first + 7);
    }
    const all = frame.morphWeights;
    for (let index = 0; index < this.#morphs.length; index++) {
      const { weights, morphs } = this.#morphs[index];
      for (let target = 0; target < morphs.length; target++) weights[target] = all[morphs[target]];
    }
    for (let index = 0; index < this.sockets.length; index++) this.placeSocket(this.sockets[index]);
  }

  /** @internal */
  protected placeSocket(socket: Object3D): void {
    this.player.frame.joint(socket.name, socket.matrix.elements);
    socket.matrixWorldNeedsUpdate = true;
  }

  override clone(): this {
    throw new Error("to drive a second scene, clone the first at rest with SkeletonUtils.clone");
  }

  override dispose(): void {
    super.dispose();
    this.#links.dispose();
  }
}

/** Those below the scene, so that its own transform stays the game's. */
function levelByLevel(scene: Object3D): Object3D[] {
  const objects = [...scene.children];
  for (const object of objects) objects.push(...object.children);
  return objects;
}

function describe(object: Object3D, indices: Map<Object3D, number>): SceneNode {
  // `GLTFLoader` changes names, and keeps the file's own here.
  const name: unknown = object.userData.name;
  return {
    name: typeof name === "string" ? name : "",
    parent: indices.get(object.parent!) ?? -1,
    rest: [...object.position, ...object.quaternion, ...object.scale],
  };
}

/** The converter names a node's morphs `Node|Target`, and keeps their order. A mesh of several primitives is a group. */
function morphLinks(node: Object3D, asset: Asset, joint: number, driven: Set<Object3D>): MorphLink[] {
  const prefix = `${asset.info.joints[joint].name}|`;
  const morphs = asset.info.morphs.flatMap((name, index) => (name.startsWith(prefix) ? [index] : []));
  return [node, ...node.children.filter((child) => !driven.has(child))].flatMap((object) => {
    const weights = (object as Mesh).morphTargetInfluences;
    return weights?.length === morphs.length ? [{ weights, morphs }] : [];
  });
}
