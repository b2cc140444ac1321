import type { Character, Model } from "sinew-animation/three";

/** What is open. */
export interface Opened {
  model: Model;
  diagrams: string[];
  /** The clip to start with. */
  clip: number;
}

/** One way to move the character, with its part of the page. */
export interface Mode {
  /** Fills in its controls, and makes a character of its own. */
  start(opened: Opened): Character;
  update(seconds: number): void;
}
