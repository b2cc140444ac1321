import { checkOptions, NO_OPTIONS } from "./checks.js";
import { check, heap, wasm } from "./wasm/instance.js";
import { maybeName, name, textOf } from "./wasm/names.js";
import type { Resource } from "./wasm/resource.js";
import { floats, maybeNumber, room } from "./wasm/scratch.js";

export interface PlayOptions {
  /** By default a clip loops. One played once holds its last pose. */
  repeat?: "loop" | "once" | "pingPong";
  /** The seconds of the cross-fade; 0 is a cut. By default the clips' own, which is mostly 0.1. */
  fade?: number;
  /** In place of a fade, the seconds of an inertial transition. */
  inertial?: number;
  /** The fade's curve, as the four numbers of CSS's `cubic-bezier`. */
  ease?: ArrayLike<number>;
  speed?: number;
  /** In seconds. */
  startAt?: number;
  /** Swaps left and right. */
  mirrored?: boolean;
}

export interface LayerOptions {
  /** How it goes over the layers below. By default it overrides them. */
  mode?: "override" | "additive" | "modelSpace";
  weight?: number;
  /** One of the asset's masks; or a weight for each of some joints, and for all below them. */
  mask?: string | Readonly<Record<string, number>>;
  /** The generations of joints over which those weights ease in. */
  feather?: number;
  /** The clip from whose first pose an additive layer differs. By default it is the rest pose. */
  reference?: string;
}

const PLAY_OPTIONS = ["repeat", "fade", "inertial", "ease", "speed", "startAt", "mirrored"];
const LAYER_OPTIONS = ["mode", "weight", "mask", "feather", "reference"];

/** Writes the options as `How` in `runtime/src/layers.rs` has them. */
function how(options: PlayOptions): number {
  checkOptions(options, PLAY_OPTIONS);
  const repeat = name(options.repeat ?? "loop");
  const address = room(7);
  const words = heap().words;
  const first = address >> 2;
  words[first] = repeat;
  words[first + 1] = maybeNumber(options.fade);
  words[first + 2] = maybeNumber(options.inertial);
  words[first + 3] = options.ease ? floats(options.ease, 4) : 0;
  words[first + 4] = maybeNumber(options.speed);
  words[first + 5] = maybeNumber(options.startAt);
  words[first + 6] = options.mirrored ? 1 : 0;
  return address;
}

/** @internal Gives the new layer's index. */
export function addLayer(character: number, layer: string, options: LayerOptions): number {
  checkOptions(options, LAYER_OPTIONS);
  const { mode = "override", weight = 1, mask, feather = 0, reference } = options;
  const built = typeof mask === "object" ? wasm.mask_new(character) : 0;
  try {
    for (const [top, share] of Object.entries(typeof mask === "object" ? mask : {})) {
      check(wasm.mask_add(built, character, name(top), share, feather));
    }
    const stored = typeof mask === "string" ? name(mask) : 0;
    return check(
      wasm.layer_add(character, name(layer), name(mode), weight, built, stored, maybeName(reference)),
    );
  } finally {
    if (built) wasm.mask_free(built);
  }
}

/** One of a player's layers. A command that fails changes nothing. */
export class Layer {
  readonly #player: Resource;
  readonly #index: number;

  /** @internal */
  constructor(player: Resource, index: number) {
    this.#player = player;
    this.#index = index;
  }

  /** Fades to a clip from its start, and clears the queue. */
  play(clip: string, options: PlayOptions = NO_OPTIONS): void {
    check(wasm.layer_play(this.#player.handle, this.#index, name(clip), how(options)));
  }

  /** The same, unless it is the layer's clip already. So it can be called in every frame. */
  change(clip: string, options: PlayOptions = NO_OPTIONS): void {
    check(wasm.layer_change(this.#player.handle, this.#index, name(clip), how(options)));
  }

  /** Plays a clip when the one before it ends or loops. */
  queue(clip: string, options: PlayOptions = NO_OPTIONS): void {
    check(wasm.layer_queue(this.#player.handle, this.#index, name(clip), how(options)));
  }

  /** Plays matched motion, which the player's `steer` guides. */
  playMatching(database = "Locomotion"): void {
    check(wasm.layer_play_matching(this.#player.handle, this.#index, name(database)));
  }

  /** Fades to nothing. */
  stop(seconds = 0.1): void {
    check(wasm.layer_stop(this.#player.handle, this.#index, seconds));
  }

  /** Jumps, with no events or root motion on the way. */
  seek(seconds: number): void {
    check(wasm.layer_seek(this.#player.handle, this.#index, seconds));
  }

  setClipSpeed(speed: number): void {
    check(wasm.layer_set_clip_speed(this.#player.handle, this.#index, speed));
  }

  fadeWeight(weight: number, seconds: number): void {
    check(wasm.layer_fade_weight(this.#player.handle, this.#index, weight, seconds));
  }

  get weight(): number {
    return wasm.layer_weight(this.#player.handle, this.#index);
  }

  set weight(weight: number) {
    this.fadeWeight(weight, 0);
  }

  get clip(): string | null {
    const clip = wasm.layer_clip(this.#player.handle, this.#index);
    return clip === 0 ? null : textOf(clip);
  }

  /** The clip's time. */
  get time(): number {
    return wasm.layer_time(this.#player.handle, this.#index);
  }

  get isFinished(): boolean {
    return wasm.layer_is_finished(this.#player.handle, this.#index) !== 0;
  }

  get isFading(): boolean {
    return wasm.layer_is_fading(this.#player.handle, this.#index) !== 0;
  }
}
