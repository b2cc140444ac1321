/** What an asset holds, apart from its meshes' data. */

import type { Vector } from "./values.js";

export interface Description {
  /** Parents come first. */
  readonly joints: readonly JointInfo[];
  /** The joint of each of a palette's bones. */
  readonly bones: readonly number[];
  readonly meshes: readonly string[];
  /** Whether any clip shows or hides a mesh. */
  readonly animatesVisibility: boolean;
  readonly morphs: readonly string[];
  readonly clips: readonly ClipInfo[];
  readonly masks: readonly string[];
  readonly controllers: readonly ControllerInfo[];
  /** For motion matching. */
  readonly databases: readonly DatabaseInfo[];
  readonly expressions: readonly string[];
  /** How many joints swing. */
  readonly springs: number;
  /** Whether it can play a library's clips. */
  readonly isHumanoid: boolean;
  /** The way that it faces at rest. */
  readonly forward: Readonly<Vector>;
}

export interface JointInfo {
  readonly name: string;
  readonly parent: number | null;
}

export interface ClipInfo {
  readonly name: string;
  readonly duration: number;
  /** Whether a recipe has marked it as a loop. */
  readonly isLoop: boolean;
  readonly hasRootMotion: boolean;
  readonly markers: readonly { readonly name: string; readonly time: number }[];
}

export interface ControllerInfo {
  readonly name: string;
  readonly flags: readonly string[];
  readonly triggers: readonly string[];
  readonly floats: readonly FloatInfo[];
  readonly layers: readonly { readonly name: string; readonly states: readonly string[] }[];
  /** Whether a state plays matched motion, and so can be steered. */
  readonly matches: boolean;
}

export interface FloatInfo {
  readonly name: string;
  readonly initial: number;
  /** The values that its conditions and blend spaces name. */
  readonly landmarks: readonly number[];
}

export interface DatabaseInfo {
  readonly name: string;
  readonly tags: readonly string[];
  /** Of the takes with no tag, in metres a second. */
  readonly topSpeed: number;
}
