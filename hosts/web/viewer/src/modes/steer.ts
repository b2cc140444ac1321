import type { DatabaseInfo } from "sinew-animation";
import { Character, type Model } from "sinew-animation/three";
import * as THREE from "three";
import { byId, setOptions, setText } from "../dom.js";
import type { Mode, Opened } from "./mode.js";
import type { Stick } from "./stick.js";

const DOT = new THREE.CircleGeometry(1, 20).rotateX(-Math.PI / 2);

function dots(color: number, radius: number): THREE.Mesh[] {
  const material = new THREE.MeshBasicMaterial({ color, transparent: true, depthWrite: false });
  const geometry = DOT.clone().scale(radius, 1, radius);
  return [0, 1, 2].map(() => new THREE.Mesh(geometry, material));
}

/** Feet hold its steps still, but not every rig has legs that they can bend. */
function withFeet(model: Model): Character {
  try {
    return new Character(model, { feet: true });
  } catch {
    return new Character(model);
  }
}

/** Steering a matched character. */
export class SteerMode implements Mode {
  readonly #choice = byId<HTMLSelectElement>("database");
  readonly #dots = [...dots(0xff8a5c, 0.06), ...dots(0x6cc8ff, 0.035)];
  readonly #stick: Stick;
  #character!: Character;
  /** Each database, and each of its tags. */
  #takes: { database: DatabaseInfo; tags: string[] }[] = [];
  #speed = 0;

  constructor(stick: Stick) {
    this.#stick = stick;
    this.#choice.onchange = () => this.#play();
    this.#dots.forEach((dot, index) => (dot.renderOrder = index / 10));
  }

  start({ model }: Opened): Character {
    const { databases } = model.asset.info;
    const canSteer = databases.length > 0;
    this.#takes = databases.flatMap((database) =>
      [[], ...database.tags.map((tag) => [tag])].map((tags) => ({ database, tags })),
    );
    setOptions(
      this.#choice,
      this.#takes.map(({ database, tags }) => [database.name, ...tags].join(": ")),
    );
    byId("can-steer").hidden = !canSteer;
    byId("no-takes").hidden = canSteer;
    this.#stick.show(canSteer);
    this.#character = canSteer ? withFeet(model) : new Character(model);
    if (canSteer) {
      this.#character.add(...this.#dots);
      this.#play();
    }
    return this.#character;
  }

  #play(): void {
    this.#character.player.playMatching(this.#takes[this.#choice.selectedIndex].database.name);
  }

  update(seconds: number): void {
    if (this.#takes.length === 0) return;
    const { database, tags } = this.#takes[this.#choice.selectedIndex];
    const character = this.#character;
    character.steer(this.#stick.velocity(database.topSpeed), { tags });
    character.update(seconds, 0);

    const { wanted = [], chosen = [] } = character.player.readPaths() ?? {};
    [...wanted, ...chosen].forEach((point, index) => this.#dots[index].position.set(point.x, 0, point.z));
    const { x = 0, z = 0 } = character.player.rootMotion ?? {};
    if (seconds > 0) this.#speed += (Math.hypot(x, z) / seconds - this.#speed) * Math.min(seconds * 6, 1);
    setText(byId("pace"), `${this.#speed.toFixed(1)} m/s`);
  }
}
