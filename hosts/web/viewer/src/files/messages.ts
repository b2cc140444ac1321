/** What the page and its worker say to each other. */

import type { Progress } from "sinew-animation/convert";

export interface Chosen {
  /** With the folders that were dropped. */
  name: string;
  bytes: Blob;
}

/** A converted character. */
export interface Converted {
  /** Of its model's file. */
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  warnings: string[];
  /** In SVG, one for each controller. */
  diagrams: string[];
  /** Whether it is the last one, with something added. */
  isExtended: boolean;
}

export interface Download {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  warnings: string[];
}

export type Purpose = "open" | "add" | "takes";
export type Format = "sinew" | "glb" | "bbmod";

export type Request =
  { purpose: Purpose; files: Chosen[]; current: Converted } | { format: Format; current: Converted };

export type Answer = { progress: Progress } | { result: Converted | Download } | { error: string };
