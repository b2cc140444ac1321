import type { ClipInfo, Layer } from "sinew-animation";
import { Character } from "sinew-animation/three";
import { byId, element, fill, isShortcut, setOptions, setText } from "../dom.js";
import type { Mode, Opened } from "./mode.js";

const FADE = 0.25;
/** With more clips than this, even a phone shows the filter. */
const FEW_CLIPS = 16;

/** Playing, scrubbing and blending clips. */
export class ClipsMode implements Mode {
  readonly #list = byId("clip-list");
  readonly #filter = byId<HTMLInputElement>("filter");
  readonly #scrub = byId<HTMLInputElement>("scrub");
  readonly #speed = byId<HTMLSelectElement>("speed");
  readonly #partner = byId<HTMLSelectElement>("partner");
  readonly #amount = byId<HTMLInputElement>("blend");
  #opened!: Opened;
  #character!: Character;
  #overlay!: Layer;
  #isPaused = false;

  constructor() {
    byId("pause").onclick = () => this.#pause(!this.#isPaused);
    this.#filter.oninput = () => this.#applyFilter();
    this.#partner.onchange = this.#amount.oninput = () => this.#blend();
    this.#scrub.oninput = () => {
      this.#pause(true);
      this.#play(this.#opened.clip, 0);
      // The end of a loop is its start.
      this.#character.player.seek(Math.min(this.#scrub.valueAsNumber / 1000, 0.9999) * this.#clip!.duration);
    };
    addEventListener("keydown", (event) => {
      const isFree = isShortcut(event) && !(event.target as Element).matches("button, summary");
      if (event.code !== "Space" || !isFree || byId("clips").hidden) return;
      event.preventDefault();
      this.#pause(!this.#isPaused);
    });
  }

  get #clips(): readonly ClipInfo[] {
    return this.#character.player.info.clips;
  }

  get #clip(): ClipInfo | undefined {
    return this.#clips[this.#opened.clip];
  }

  start(opened: Opened): Character {
    this.#opened = opened;
    this.#character = new Character(opened.model);
    this.#character.followsRootMotion = false;
    this.#overlay = this.#character.player.addLayer("Blend");
    const clips = this.#clips;
    fill(
      this.#list,
      clips.map((clip, index) => this.#row(clip, index)),
    );
    this.#list.querySelector(":checked")?.scrollIntoView({ block: "nearest" });
    setOptions(this.#partner, ["Nothing", ...clips.map((clip) => clip.name)]);
    this.#filter.value = "";
    this.#filter.classList.toggle("needed", clips.length > FEW_CLIPS);
    byId("no-clips").hidden = clips.length > 0;
    byId("transport").hidden = this.#filter.hidden = clips.length === 0;
    byId("blending").hidden = clips.length < 2;
    this.#pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
    if (clips.length > 0) this.#play(opened.clip, 0);
    this.#blend();
    return this.#character;
  }

  #row(clip: ClipInfo, index: number): HTMLElement {
    const onchange = (): void => this.#play(index, this.#isPaused ? 0 : FADE);
    const radio = element("input", {
      type: "radio",
      name: "clip",
      checked: index === this.#opened.clip,
      onchange,
    });
    return element(
      "label",
      {},
      radio,
      element("span", {}, clip.name),
      element("small", {}, `${clip.duration.toFixed(2)} s`),
    );
  }

  #applyFilter(): void {
    const wanted = this.#filter.value.toLowerCase();
    this.#clips.forEach((clip, index) => {
      (this.#list.children[index] as HTMLElement).hidden = !clip.name.toLowerCase().includes(wanted);
    });
  }

  #play(index: number, fade: number): void {
    this.#opened.clip = index;
    this.#character.player.play(this.#clips[index].name, { fade });
  }

  #pause(isPaused: boolean): void {
    this.#isPaused = isPaused;
    setText(byId("pause"), isPaused ? "Play" : "Pause");
  }

  get #partnerClip(): ClipInfo | undefined {
    return this.#clips[this.#partner.selectedIndex - 1];
  }

  #blend(): void {
    const partner = this.#partnerClip;
    this.#amount.disabled = partner === undefined;
    this.#overlay.weight = partner ? this.#amount.valueAsNumber : 0;
    if (partner) this.#overlay.change(partner.name, { fade: 0 });
  }

  update(seconds: number): void {
    const { player } = this.#character;
    const duration = this.#clip?.duration ?? 0;
    const partner = this.#partnerClip;
    // Blended clips go through their cycles together, in a time between their own.
    const cycle = duration + ((partner?.duration ?? 0) - duration) * this.#overlay.weight;
    const pace = duration > 0 && cycle > 0 ? Math.min(duration / cycle, 100) : 1;
    player.update(this.#isPaused ? 0 : seconds * pace * Number(this.#speed.value));
    const phase = duration > 0 ? player.time / duration : 0;
    if (partner) this.#overlay.seek(phase * partner.duration);
    this.#character.update(0);

    const time = `${player.time.toFixed(2)} / ${duration.toFixed(2)} s`;
    setText(byId("time"), time);
    this.#scrub.ariaValueText = time;
    if (!this.#isPaused) this.#scrub.valueAsNumber = phase * 1000;
  }
}
