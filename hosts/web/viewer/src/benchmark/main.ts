import { Asset } from "sinew-animation";
import { convert } from "sinew-animation/convert";
import { Model } from "sinew-animation/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { byId, element } from "../dom.js";
import { characters, crowd, driven, mixers, type Subject, type Way } from "./ways.js";

const STEP = 1 / 60;
const WARM_UP = 30;
const ROUNDS = 15;
/** A browser's clock is coarse, so frames are timed together. */
const FRAMES = 10;

const renderer = new THREE.WebGLRenderer({ canvas: byId<HTMLCanvasElement>("view"), alpha: true });

async function prepare(file: File): Promise<Subject> {
  const gltf = await new GLTFLoader().parseAsync(await file.arrayBuffer(), "");
  const clip = gltf.animations.find((animation) => /^walk/i.test(animation.name)) ?? gltf.animations[0];
  if (clip === undefined) throw new Error(`${file.name} has no clip`);
  const model = await Model.create(await Asset.load((await convert(file)).bytes));
  const spacing = new THREE.Box3().setFromObject(gltf.scene).getSize(new THREE.Vector3()).length() / 2;
  return { gltf, model, clip, spacing };
}

/** In milliseconds a frame. */
function time(way: Way, frames: number): number {
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) way.step(STEP);
  return (performance.now() - start) / frames;
}

async function measure(ways: Way[]): Promise<number[]> {
  const samples = ways.map((): number[] => []);
  for (const way of ways) time(way, WARM_UP);
  for (let round = 0; round < ROUNDS; round++) {
    await new Promise((resume) => setTimeout(resume));
    ways.forEach((way, index) => samples[index].push(time(way, FRAMES)));
  }
  return samples.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

function draw({ scene }: Way, spacing: number): void {
  const camera = new THREE.PerspectiveCamera(40, 16 / 9, spacing, spacing * 100);
  camera.position.set(0, 4, 6).multiplyScalar(spacing);
  camera.lookAt(0, 0, -5 * spacing);
  renderer.render(scene.add(new THREE.HemisphereLight(0xffffff, 0x555555, 3)), camera);
}

async function run(files: File[]): Promise<void> {
  let last: [Way, number] | undefined;
  for (const file of files) {
    byId("status").textContent = `Measuring ${file.name}`;
    const subject = await prepare(file);
    const ways = [mixers, crowd, characters, driven].map((make) => make(subject));
    const times = await measure(ways);
    ways.forEach((way, index) => {
      const cells = [file.name, way.name, times[index].toFixed(2), (times[0] / times[index]).toFixed(1)];
      byId("results").append(element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
    });
    last = [ways[1], subject.spacing];
  }
  // Drawing on a software GPU would disturb the timing.
  if (last) draw(...last);
  byId("status").textContent = "Done";
}

const picker = byId<HTMLInputElement>("files");
picker.onchange = () =>
  run(Array.from(picker.files ?? [])).catch((error: Error) => (byId("status").textContent = error.message));
