import type { Controller, ControllerInfo, FloatInfo } from "sinew-animation";
import { Character } from "sinew-animation/three";
import { byId, element, fill, setOptions, toggle } from "../dom.js";
import { Diagram } from "./diagram.js";
import type { Mode, Opened } from "./mode.js";
import type { Stick } from "./stick.js";

/** Flipping a controller's inputs, and watching its states. */
export class ControllerMode implements Mode {
  readonly #diagram = new Diagram();
  readonly #choice = byId<HTMLSelectElement>("machine");
  readonly #stick: Stick;
  #opened: Opened | undefined;
  #character!: Character;
  #info: ControllerInfo | undefined;
  #stateLabels: HTMLElement[] = [];

  constructor(stick: Stick, restart: () => void) {
    this.#stick = stick;
    this.#choice.onchange = restart;
  }

  start(opened: Opened): Character {
    const { controllers } = opened.model.asset.info;
    if (opened !== this.#opened)
      setOptions(
        this.#choice,
        controllers.map((controller) => controller.name),
      );
    this.#opened = opened;
    const info: ControllerInfo | undefined = controllers[this.#choice.selectedIndex];
    this.#info = info;
    this.#character = new Character(opened.model, { controller: info?.name ?? false });
    this.#choice.hidden = controllers.length < 2;
    byId("no-controller").hidden = info !== undefined;
    this.#stick.show(info?.matches ?? false);

    const { flags = [], triggers = [], floats = [], layers = [] } = info ?? {};
    fill(byId("switches"), [
      ...flags.map((flag) => this.#flag(flag)),
      ...triggers.map((trigger) => this.#trigger(trigger)),
    ]);
    fill(
      byId("floats"),
      floats.flatMap((float, index) => this.#float(float, index)),
    );
    this.#stateLabels = layers.map(() => element("b"));
    fill(
      byId("layers"),
      layers.map((layer, index) => element("span", {}, layer.name, this.#stateLabels[index])),
    );
    this.#diagram.show(opened.diagrams[this.#choice.selectedIndex]);
    return this.#character;
  }

  get #controller(): Controller {
    return this.#character.controller;
  }

  #flag(flag: string): HTMLElement {
    const button = element("button", { ariaPressed: "false" }, flag);
    button.onclick = () => this.#controller.setFlag(flag, toggle(button));
    return button;
  }

  #trigger(trigger: string): HTMLElement {
    return element(
      "button",
      { className: "trigger", onclick: () => this.#controller.trigger(trigger) },
      trigger,
    );
  }

  /** The slider goes a little beyond every value that the controller names. */
  #float({ name, initial, landmarks }: FloatInfo, index: number): HTMLElement[] {
    const least = landmarks.reduce((a, b) => Math.min(a, b), Math.min(initial, 0));
    const most = landmarks.reduce((a, b) => Math.max(a, b), Math.max(initial, 0));
    const range = {
      min: String(Math.floor(least * 1.1)),
      max: String(Math.ceil(most * 1.1) || 1),
      step: "any",
    };
    const slider = element("input", {
      id: `float-${index}`,
      type: "range",
      ...range,
      value: String(initial),
    });
    const shown = element("output", {}, initial.toFixed(2));
    slider.oninput = () => {
      this.#controller.setFloat(name, slider.valueAsNumber);
      shown.value = slider.valueAsNumber.toFixed(2);
    };
    return [element("label", { htmlFor: slider.id }, name), element("div", {}, slider, shown)];
  }

  update(seconds: number): void {
    const { databases } = this.#character.player.info;
    if (this.#info?.matches) this.#character.steer(this.#stick.velocity(databases[0].topSpeed));
    this.#character.update(seconds);
    this.#info?.layers.forEach((layer, index) => {
      const state = this.#controller.state(layer.name);
      const label = this.#stateLabels[index];
      if (label.textContent === state) return;
      this.#diagram.light(index, layer.states.indexOf(state), index === 0 || label.textContent !== "");
      label.textContent = state;
    });
  }
}
