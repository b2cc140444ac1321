/** Draws objects in the page that the tests of three.js use. */

import * as THREE from "three";

const SIDE = 256;
export const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
renderer.setSize(SIDE, SIDE);
renderer.shadowMap.enabled = true;

/** Gives a function that draws an object on a floor, in sunlight, and returns the pixels. */
export function studio(box) {
  const size = box.getSize(new THREE.Vector3()).length();
  const centre = box.getCenter(new THREE.Vector3());
  const camera = new THREE.PerspectiveCamera(35, 1, size / 10, size * 10);
  camera.position.set(0.7, 0.6, 1.6).multiplyScalar(size).add(centre);
  camera.lookAt(centre);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 3, 1).multiplyScalar(size);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, {
    left: -size,
    right: size,
    top: size,
    bottom: -size,
    near: size,
    far: size * 8,
  });
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(size * 4, size * 4).rotateX(-Math.PI / 2),
    new THREE.ShadowMaterial(),
  );
  floor.position.y = box.min.y - size / 50;
  floor.receiveShadow = true;
  const scene = new THREE.Scene().add(sun, floor, new THREE.AmbientLight(0xffffff, 1));
  return (object) => {
    object.traverse((part) => Object.assign(part, { castShadow: true, receiveShadow: false }));
    renderer.render(scene.add(object), camera);
    scene.remove(object);
    const pixels = new Uint8Array(SIDE * SIDE * 4);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  };
}

/** The share of the first picture's covered pixels that differ in the second. */
export function difference(expected, found) {
  let [covered, different] = [0, 0];
  for (let first = 0; first < expected.length; first += 4) {
    if (expected[first + 3] > 0) covered++;
    if ([0, 1, 2, 3].some((part) => Math.abs(expected[first + part] - found[first + part]) > 8)) different++;
  }
  return different / covered;
}
