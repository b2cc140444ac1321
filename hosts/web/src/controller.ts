import { type Asset, assetHandle } from "./asset.js";
import { NO_OPTIONS } from "./checks.js";
import { Player, type PlayerOptions } from "./player.js";
import { Pool } from "./pool.js";
import { check, wasm } from "./wasm/instance.js";
import { maybeName, name, textOf } from "./wasm/names.js";
import { reply } from "./wasm/reply.js";
import { floatAt, room, wordAt } from "./wasm/scratch.js";

export interface ControllerOptions extends PlayerOptions {
  /** Which of the asset's controllers. By default the first. */
  name?: string;
}

export interface StateEvent {
  /** `cycle` is a layer that stopped, since it would have gone round in a circle. */
  kind: "enter" | "exit" | "cycle";
  layer: string;
  state: string;
}

/** A player that state machines drive. What it is told to play is a one-off. A layer that is left out is the first. */
export class Controller extends Player {
  readonly #events = new Pool<StateEvent>(() => ({ kind: "enter", layer: "", state: "" }));

  constructor(asset: Asset, options: ControllerOptions = NO_OPTIONS) {
    const { name: machine, ...others } = options;
    assetHandle(asset);
    super(asset, others, true, maybeName(machine));
  }

  setFlag(flag: string, on: boolean): void {
    check(wasm.controller_set_flag(this.handle, name(flag), Boolean(on)));
  }

  flag(flag: string): boolean {
    return check(wasm.controller_flag(this.handle, name(flag))) !== 0;
  }

  trigger(trigger: string): void {
    check(wasm.controller_trigger(this.handle, name(trigger)));
  }

  setFloat(float: string, value: number): void {
    check(wasm.controller_set_float(this.handle, name(float), value));
  }

  float(float: string): number {
    const result = room(1);
    check(wasm.controller_float(this.handle, name(float), result));
    return floatAt(result);
  }

  /** The state that a layer is in. */
  state(layer?: string): string {
    return textOf(check(wasm.controller_state(this.handle, maybeName(layer))));
  }

  /** Enters a state, whatever the transitions say. */
  force(state: string, blend = 0.2, layer?: string): void {
    check(wasm.controller_force(this.handle, maybeName(layer), name(state), blend));
  }

  /** What keeps each transition to a state from firing. */
  whyNot(state: string, layer?: string): string[] {
    check(wasm.controller_why_not(this.handle, maybeName(layer), name(state)));
    return reply();
  }

  endOneOff(layer?: string): void {
    check(wasm.controller_end_one_off(this.handle, maybeName(layer)));
  }

  /** The last update's. The objects are used again. */
  get stateEvents(): readonly Readonly<StateEvent>[] {
    const events = this.#events.take(wasm.controller_event_count(this.handle));
    for (let index = 0; index < events.length; index++) {
      const result = room(3);
      wasm.controller_event(this.handle, index, result);
      const event = events[index];
      event.kind = textOf(wordAt(result, 0)) as StateEvent["kind"];
      event.layer = textOf(wordAt(result, 1));
      event.state = textOf(wordAt(result, 2));
    }
    return events;
  }
}
