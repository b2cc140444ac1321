import type { Mesh, Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Asset } from "../asset.js";
import { unexpected } from "../checks.js";
import type { Frame } from "../frame.js";
import { NodeLinks, type SceneNode, TRANSFORM_FLOATS } from "../nodes.js";
import type { ActorOptions } from "./actor.js";
import { LoneActor } from "./lone-actor.js";

/** What `GLTFLoader` gives. A clone's scene has been labelled already, and needs no parser. */
type Loaded = { scene: Object3D; parser?: GLTF["parser"] };

/** Weights of a node's, and the asset's morph for each. */
interface MorphLink {
  weights: number[];
  morphs: number[];
}

/** Drives the bones and morphs of a scene that `GLTFLoader` has loaded. */
export class DrivenCharacter extends LoneActor {
  readonly #scene: Object3D;
  readonly #asset: Asset;
  readonly #options: ActorOptions;
  readonly #links: NodeLinks;
  readonly #nodes: Object3D[];
  readonly #morphs: MorphLink[];

  /**
   * The asset is converted from the same file, and the scene is at rest. The scene becomes its child, and hands it its
   * position, rotation and scale: from now on, move the character.
   */
  constructor(gltf: Loaded, asset: Asset, options: ActorOptions = {}) {
    super(asset, options);
    const scene = gltf?.scene;
    if (!scene?.isObject3D) throw unexpected(gltf, "what GLTFLoader gives, and not just its scene");
    const objects = levelByLevel(scene);
    for (const object of objects) object.userData.sinew ??= label(object, gltf.parser);
    const indices = new Map(objects.map((object, index) => [object, index]));
    this.#links = new NodeLinks(
      asset,
      objects.map((object): SceneNode => ({
        ...object.userData.sinew,
        parent: indices.get(object.parent!) ?? -1,
      })),
    );
    this.#nodes = this.#links.links.map((link) => objects[link.node]);
    const driven = new Set(this.#nodes);
    this.#morphs = this.#links.links.flatMap((link) =>
      morphLinks(objects[link.node], asset, link.joint, driven),
    );
    this.#scene = scene;
    this.#asset = asset;
    this.#options = options;
    this.position.copy(scene.position);
    this.quaternion.copy(scene.quaternion);
    this.scale.copy(scene.scale);
    scene.matrix.identity().decompose(scene.position, scene.quaternion, scene.scale);
    this.add(scene);
    this.show(this.player.evaluate(() => null));
  }

  /** @internal */
  protected show(frame: Frame): void {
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
  }

  /** Another with a copy of the scene, and the same options, place and props, which plays nothing yet. */
  override clone(): this {
    const other = new DrivenCharacter({ scene: clone(this.#scene) }, this.#asset, this.#options);
    return this.finishClone(other, [this.#scene]) as this;
  }

  override dispose(): void {
    super.dispose();
    this.#links.dispose();
  }
}

/** Those below the scene, parents first. */
function levelByLevel(scene: Object3D): Object3D[] {
  const objects = [...scene.children];
  for (const object of objects) objects.push(...object.children);
  return objects;
}

/** A node's name as the converter has it, and its transform at rest. */
function label(object: Object3D, parser: Loaded["parser"]): Omit<SceneNode, "parent"> {
  const node = parser?.associations.get(object)?.nodes;
  // `GLTFLoader` changes names, and keeps the file's own here. The converter numbers nodes that have none.
  const name: string = object.userData.name || (node === undefined ? "" : `node_${node}`);
  return { name, rest: [...object.position, ...object.quaternion, ...object.scale] };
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
