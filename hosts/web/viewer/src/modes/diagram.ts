import { byId } from "../dom.js";

/** Below this, its text could not be read, so it scrolls. */
const LEAST_SCALE = 0.5;

/** A controller's diagram, with its current states lit. */
export class Diagram {
  readonly #frame = byId("diagram");

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#frame);
  }

  /** The converter wrote the SVG, with every name escaped. */
  show(svg: string | undefined): void {
    const parts =
      svg === undefined ? [] : [new DOMParser().parseFromString(svg, "image/svg+xml").documentElement];
    this.#frame.replaceChildren(...parts);
    this.#fit();
  }

  #fit(): void {
    const svg = this.#frame.querySelector("svg");
    if (svg === null) return;
    const { width, height } = svg.viewBox.baseVal;
    const fitting = Math.min(this.#frame.offsetWidth / width, this.#frame.offsetHeight / height, 1);
    svg.style.width = `${Math.floor(width * Math.max(fitting, LEAST_SCALE))}px`;
    svg.style.height = "auto";
  }

  /** A state in a nested machine also lights that machine's box. */
  light(layer: number, state: number, isFollowed: boolean): void {
    for (const box of this.#frame.querySelectorAll(`[data-layer="${layer}"] [data-states]`)) {
      const isCurrent = box.matches(`[data-states~="${state}"]`);
      box.classList.toggle("current", isCurrent);
      if (isCurrent && isFollowed) this.#reveal(box);
    }
  }

  /** Only the diagram scrolls, so that the control in use stays where it is. */
  #reveal(box: Element): void {
    const view = this.#frame.getBoundingClientRect();
    const place = box.getBoundingClientRect();
    const isInside =
      place.left > view.left &&
      place.right < view.right &&
      place.top > view.top &&
      place.bottom < view.bottom;
    if (isInside) return;
    const left = (place.left + place.right - view.left - view.right) / 2;
    const top = (place.top + place.bottom - view.top - view.bottom) / 2;
    this.#frame.scrollBy({ left, top, behavior: "smooth" });
  }
}
