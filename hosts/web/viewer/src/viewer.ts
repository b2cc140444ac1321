import { Asset, type Description } from "sinew-animation";
import { type Character, Model } from "sinew-animation/three";
import { byId, counted, isPressed, isShortcut, setOptions, toggle } from "./dom.js";
import type { Converted } from "./files/messages.js";
import { ClipsMode } from "./modes/clips.js";
import { ControllerMode } from "./modes/controller.js";
import type { Mode, Opened } from "./modes/mode.js";
import { SteerMode } from "./modes/steer.js";
import { Stick } from "./modes/stick.js";
import { showError, showWarnings } from "./notices.js";
import { Stage } from "./stage/stage.js";
import { listenToTabs, showTab, type Tab } from "./tabs.js";

/** A longer frame is a page that was in the background. */
const LONGEST_FRAME = 0.1;

/** Shows one converted character, in one of the modes. */
export class Viewer {
  readonly #stage = new Stage();
  readonly #stick = new Stick(this.#stage.camera);
  readonly #modes: Record<Tab, Mode> = {
    clips: new ClipsMode(),
    controller: new ControllerMode(this.#stick, () => this.choose("controller")),
    steer: new SteerMode(this.#stick),
  };
  readonly #joint = byId<HTMLSelectElement>("joint");
  #opened: Opened | undefined;
  #character: Character | undefined;
  /** There is none after one has failed. */
  #mode: Mode | undefined;
  #lastTime = 0;

  constructor() {
    listenToTabs((tab) => this.choose(tab));
    showTab("clips");
    for (const [key, id] of [
      ["m", "show-meshes"],
      ["b", "show-skeleton"],
    ]) {
      const button = byId(id);
      button.onclick = () => {
        toggle(button);
        this.#showLayers();
      };
      addEventListener(
        "keydown",
        (event) => event.key.toLowerCase() === key && isShortcut(event) && button.click(),
      );
    }
    this.#joint.onchange = () => this.#showLayers();
    requestAnimationFrame((time) => this.#frame(time));
  }

  /** If it fails, what was open stays. */
  async open(converted: Converted): Promise<void> {
    const model = await Model.create(await Asset.load(converted.bytes));
    const last = this.#opened;
    const { info } = model.asset;
    const before = converted.isExtended ? last?.model.asset.info : undefined;
    this.#opened = { model, diagrams: converted.diagrams, clip: firstClip(info, before) };

    const triangles = model.meshes.reduce(
      (sum, mesh) => sum + (mesh.corners === 3 ? mesh.geometry.index!.count / 3 : 0),
      0,
    );
    const facts = [
      counted(info.joints.length, "joint"),
      counted(triangles, "triangle"),
      counted(info.clips.length, "clip"),
    ];
    byId("name").textContent = converted.name;
    byId("facts").textContent = facts.join(" · ");
    setOptions(this.#joint, ["No joint", ...info.joints.map((joint) => joint.name)]);
    if (model.meshes.length === 0) byId("show-skeleton").ariaPressed = "true";
    showWarnings([...converted.warnings, ...model.warnings]);
    this.choose(firstTab(converted, last, info));
    last?.model.dispose();
  }

  choose(tab: Tab): void {
    if (this.#opened === undefined) return;
    showTab(tab);
    this.#guard(() => {
      this.#mode = this.#modes[tab];
      this.#character = this.#mode.start(this.#opened!);
      this.#stage.show(this.#character);
      this.#showLayers();
      this.#mode.update(0);
      // A steered character needs room for its path.
      this.#stage.distance = tab === "steer" ? 4 : 2.6;
      this.#stage.frame();
    });
  }

  #showLayers(): void {
    for (const mesh of this.#character?.meshes ?? []) mesh.layers.set(isPressed(byId("show-meshes")) ? 0 : 1);
    this.#stage.bones.visible = isPressed(byId("show-skeleton"));
    this.#stage.bones.chosen = this.#joint.selectedIndex - 1;
    this.#joint.hidden = !this.#stage.bones.visible;
  }

  #frame(time: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const seconds = Math.min(Math.max(time - this.#lastTime, 0) / 1000, LONGEST_FRAME);
    this.#lastTime = time;
    this.#guard(() => this.#mode?.update(seconds));
    this.#stage.draw(seconds);
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#mode = undefined;
      showError(error);
    }
  }
}

/** One that has just been added; or else a walk or an idle, which show a character well. */
function firstClip(info: Description, before: Description | undefined): number {
  const known = new Set(before?.clips.map((clip) => clip.name));
  const fresh = info.clips.filter((clip) => !known.has(clip.name));
  const usual =
    fresh.find((clip) => /(^|\|)walk/i.test(clip.name)) ?? fresh.find((clip) => /idle/i.test(clip.name));
  return Math.max(info.clips.indexOf(usual ?? fresh[0]), 0);
}

/** The tab of what has just been added. */
function firstTab(converted: Converted, last: Opened | undefined, info: Description): Tab {
  if (!converted.isExtended || last === undefined) return "clips";
  const before = last.model.asset.info;
  if (info.databases.length > before.databases.length) return "steer";
  const hasNewController =
    converted.diagrams[0] !== last.diagrams[0] || info.clips.length === before.clips.length;
  return hasNewController && info.controllers.length > 0 ? "controller" : "clips";
}
