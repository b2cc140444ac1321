import { type Camera, Vector2, Vector3 } from "three";
import { byId, isShortcut } from "../dom.js";

const KEYS: Record<string, [number, number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};
/** The share of the top speed that is a walk. */
const WALK = 0.38;
/** How far the knob goes, in pixels. */
const REACH = 44;

/** Where the user steers, by keys or with the stick on the screen. */
export class Stick {
  readonly #pad = byId("stick");
  readonly #camera: Camera;
  readonly #held = new Set<string>();
  #isRunning = false;
  #dragged: Vector2 | undefined;

  constructor(camera: Camera) {
    this.#camera = camera;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => {
      this.#isRunning = event.shiftKey;
      this.#held.delete(event.code);
    });
    addEventListener("blur", () => this.#held.clear());
    this.#pad.onpointerdown = (event) => {
      this.#pad.setPointerCapture(event.pointerId);
      this.#drag(event);
    };
    this.#pad.onpointermove = (event) => this.#dragged && this.#drag(event);
    this.#pad.onlostpointercapture = () => (this.#dragged = undefined);
  }

  show(isShown: boolean): void {
    this.#pad.hidden = !isShown;
  }

  #press(event: KeyboardEvent): void {
    this.#isRunning = event.shiftKey;
    const isForControl =
      event.code.startsWith("Arrow") && (event.target as Element).matches("input, [role=tab], #diagram");
    if (this.#pad.hidden || !(event.code in KEYS) || !isShortcut(event) || isForControl) return;
    event.preventDefault();
    this.#held.add(event.code);
  }

  #drag(event: PointerEvent): void {
    const { left, top, width, height } = this.#pad.getBoundingClientRect();
    const offset = new Vector2(event.clientX - left - width / 2, event.clientY - top - height / 2);
    this.#dragged = offset.divideScalar(REACH).clampLength(0, 1);
  }

  #keys(): Vector2 {
    const push = new Vector2();
    for (const key of this.#held) push.add(new Vector2(...KEYS[key]));
    return push.setLength(this.#isRunning ? 1 : WALK);
  }

  /** In the world, as the camera sees it. */
  velocity(topSpeed: number): Vector3 {
    const push = this.#dragged ?? this.#keys();
    byId("knob").style.translate = `${push.x * REACH}px ${push.y * REACH}px`;
    const right = new Vector3().setFromMatrixColumn(this.#camera.matrixWorld, 0).setY(0).normalize();
    const near = new Vector3(-right.z, 0, right.x);
    return right.multiplyScalar(push.x).addScaledVector(near, push.y).multiplyScalar(topSpeed);
  }
}
