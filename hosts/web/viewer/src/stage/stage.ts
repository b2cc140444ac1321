import type { Character } from "sinew-animation/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { byId, isShortcut } from "../dom.js";
import { Bones } from "./bones.js";
import { Floor } from "./floor.js";

const ORBIT_KEYS: Record<string, [number, number, number]> = {
  j: [-0.15, 0, 1],
  l: [0.15, 0, 1],
  i: [0, -0.1, 1],
  k: [0, 0.1, 1],
  "+": [0, 0, 0.85],
  "=": [0, 0, 0.85],
  "-": [0, 0, 1.18],
};
/** How quickly the camera catches up with a character that travels, in 1/s. */
const FOLLOW_RATE = 8;

/** The camera, the lights and the floor around one character. */
export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(32);
  readonly bones = new Bones();
  readonly #canvas = byId<HTMLCanvasElement>("view");
  readonly #renderer = new THREE.WebGLRenderer({ canvas: this.#canvas, antialias: true, alpha: true });
  readonly #controls = new OrbitControls(this.camera, this.#canvas);
  readonly #sun = new THREE.DirectionalLight(0xfff4e6, 2.2);
  readonly #rim = new THREE.DirectionalLight(0x9cc4ff, 1.4);
  readonly #floor = new Floor();
  /** The point that the camera follows. */
  readonly #focus = new THREE.Vector3();
  readonly #box = new THREE.Box3();
  #character: Character | undefined;
  /** The character's largest extent. */
  size = 1;
  /** How many of those the camera keeps away. */
  distance = 2.6;

  constructor() {
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 3;
    this.#rim.position.set(-3, 2, -4);
    this.#controls.enableDamping = true;
    // Metal is black without something to mirror.
    const room = new THREE.PMREMGenerator(this.#renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
      size: 32,
    });
    this.scene.environment = room.texture;
    this.scene.environmentIntensity = 0.45;
    this.scene.add(this.#sun, this.#sun.target, this.#rim, this.#floor, this.bones);
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    addEventListener("keydown", (event) => this.#press(event));
    this.#canvas.ondblclick = () => this.frame();
  }

  /** Shows this character in place of the last, which is disposed. */
  show(character: Character): void {
    this.#character?.removeFromParent().dispose();
    this.#character = character;
    this.scene.add(character);
    this.bones.show(character);
  }

  /** Points the camera at all of the character, from the front. */
  frame(): void {
    if (!this.#character) return;
    const box = this.#measure(this.#character, true);
    this.size = Math.max(...box.getSize(new THREE.Vector3()), 1e-4);
    box.getCenter(this.#controls.target).y -= this.size * 0.04;
    this.#measure(this.#character, false).getCenter(this.#focus);
    const { x, z } = this.#character.player.info.forward;
    const distance = (this.size * this.distance) / Math.min(this.camera.aspect, 1);
    this.camera.position
      .setFromSphericalCoords(distance, 1.38, Math.atan2(x, z) + 0.55)
      .add(this.#controls.target);
    this.camera.near = this.size / 50;
    this.camera.far = this.size * 100;
    this.#controls.maxDistance = this.size * 30;
    this.camera.updateProjectionMatrix();

    const shadow = this.#sun.shadow;
    Object.assign(shadow.camera, { left: -this.size, right: this.size, top: this.size, bottom: -this.size });
    Object.assign(shadow.camera, { near: this.size, far: this.size * 8 }).updateProjectionMatrix();
    shadow.normalBias = this.size / 120;
    this.#floor.fit(this.size);
    this.bones.size = this.size;
  }

  /** The box in the world around the meshes, or around the joints if there are none. */
  #measure(character: Character, isExact: boolean): THREE.Box3 {
    const box = this.#box.makeEmpty();
    character.updateWorldMatrix(true, true);
    if (isExact) for (const mesh of character.meshes) if (mesh.visible) box.expandByObject(mesh);
    if (!box.isEmpty()) return box;
    if (character.player.frame.bounds(box) === null) this.bones.measure(box);
    return box.isEmpty()
      ? box.set(character.position, character.position)
      : box.applyMatrix4(character.matrixWorld);
  }

  draw(seconds: number): void {
    if (this.#character) this.#follow(this.#character, seconds);
    this.#controls.update();
    this.bones.update();
    this.#renderer.render(this.scene, this.camera);
  }

  /** The camera stays put while the character only sways. */
  #follow(character: Character, seconds: number): void {
    const step = this.#measure(character, false).getCenter(new THREE.Vector3()).sub(this.#focus).setY(0);
    const beyond = Math.max(step.length() - this.size * 0.15, 0);
    step.setLength(beyond * (1 - Math.exp(-FOLLOW_RATE * seconds)));
    for (const point of [this.#focus, this.#controls.target, this.camera.position]) point.add(step);
    this.#sun.target.position.copy(this.#focus);
    this.#sun.position.set(1.2, 3, 2).multiplyScalar(this.size).add(this.#focus);
    this.#floor.centre(this.#focus);
  }

  #press(event: KeyboardEvent): void {
    if (!isShortcut(event)) return;
    if (event.key.toLowerCase() === "f") this.frame();
    const [turn, tilt, zoom] = ORBIT_KEYS[event.key.toLowerCase()] ?? [0, 0, 1];
    const offset = new THREE.Spherical().setFromVector3(this.camera.position.sub(this.#controls.target));
    offset.set(offset.radius * zoom, offset.phi + tilt, offset.theta + turn).makeSafe();
    this.camera.position.setFromSpherical(offset).add(this.#controls.target);
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.draw(0);
  }
}
