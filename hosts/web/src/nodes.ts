import { type Asset, assetHandle } from "./asset.js";
import type { Frame } from "./frame.js";
import { check, wasm } from "./wasm/instance.js";
import { Loan } from "./wasm/loan.js";
import { name } from "./wasm/names.js";
import { reply } from "./wasm/reply.js";
import { Resource } from "./wasm/resource.js";
import { floats, room } from "./wasm/scratch.js";

/** A position, a quaternion and a scale. */
export const TRANSFORM_FLOATS = 10;

export interface SceneNode {
  name: string;
  /** An earlier node, or -1. */
  parent: number;
  rest: number[];
}

/** Tells how the nodes of a scene that an engine has loaded follow an asset's joints. */
export class NodeLinks extends Resource {
  readonly links: readonly { node: number; joint: number }[];
  readonly #transforms = this.lend(new Loan(Float32Array));

  constructor(asset: Asset, nodes: readonly SceneNode[]) {
    super(wasm.scene_new(), wasm.scene_free);
    for (const node of nodes) {
      wasm.scene_add_node(this.handle, name(node.name), node.parent, floats(node.rest, TRANSFORM_FLOATS));
    }
    check(wasm.scene_link(this.handle, assetHandle(asset)));
    this.links = reply();
  }

  /** @internal */
  protected get kind(): string {
    return "character";
  }

  /** Each linked node's transform, relative to its parent. */
  pose(frame: Frame): Float32Array {
    const span = room(2);
    check(wasm.scene_pose(this.handle, frame.handle, span));
    this.#transforms.follow(span, 0);
    return this.#transforms.view;
  }
}
