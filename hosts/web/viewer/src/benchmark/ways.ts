/** The ways to animate many characters. Each does all that the CPU must before `render` draws them. */

import { Character, DrivenCharacter, InstancedCrowd, type Model } from "sinew-animation/three";
import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

export const COUNT = 1000;
const COLUMNS = 40;

export interface Subject {
  gltf: GLTF;
  model: Model;
  clip: THREE.AnimationClip;
  spacing: number;
}

export interface Way {
  name: string;
  scene: THREE.Scene;
  step: (seconds: number) => void;
}

/** Makes each character with its time in the clip, and stands them in rows. */
function populate<T extends THREE.Object3D>(subject: Subject, make: (start: number) => T): T[] {
  return Array.from({ length: COUNT }, (_, index) => {
    const object = make(((index * 0.618) % 1) * subject.clip.duration);
    object.position
      .set((index % COLUMNS) - COLUMNS / 2, 0, -Math.floor(index / COLUMNS))
      .multiplyScalar(subject.spacing);
    return object;
  });
}

/** A loader has meshes share their skeleton, but a clone does not. It would be unfair to update each copy. */
function cloneWithSharedSkeletons(gltf: GLTF, skeletons: THREE.Skeleton[]): THREE.Object3D {
  const copy = clone(gltf.scene);
  const shared = new Map<THREE.Matrix4[], THREE.Skeleton>();
  copy.traverse((object) => {
    if (!(object instanceof THREE.SkinnedMesh)) return;
    object.skeleton = shared.get(object.skeleton.boneInverses) ?? object.skeleton;
    shared.set(object.skeleton.boneInverses, object.skeleton);
  });
  skeletons.push(...shared.values());
  return copy;
}

function way(
  name: string,
  objects: THREE.Object3D[],
  update: Way["step"],
  skeletons: THREE.Skeleton[] = [],
): Way {
  const scene = new THREE.Scene().add(...objects);
  const step = (seconds: number): void => {
    update(seconds);
    scene.updateMatrixWorld();
    for (const skeleton of skeletons) skeleton.update();
  };
  return { name, scene, step };
}

export function mixers(subject: Subject): Way {
  const skeletons: THREE.Skeleton[] = [];
  const all: THREE.AnimationMixer[] = [];
  const objects = populate(subject, (start) => {
    const object = cloneWithSharedSkeletons(subject.gltf, skeletons);
    const mixer = new THREE.AnimationMixer(object);
    mixer.clipAction(subject.clip).play().time = start;
    all.push(mixer);
    return object;
  });
  return way(
    "AnimationMixer",
    objects,
    (seconds) => all.forEach((mixer) => mixer.update(seconds)),
    skeletons,
  );
}

export function crowd(subject: Subject): Way {
  const all = new InstancedCrowd(subject.model);
  populate(subject, (startAt) => {
    const member = all.spawn();
    member.player.play(subject.clip.name, { startAt });
    return member;
  });
  return way("InstancedCrowd", [all], (seconds) => all.update(seconds));
}

export function characters(subject: Subject): Way {
  const all = populate(subject, (startAt) => {
    const character = new Character(subject.model);
    character.player.play(subject.clip.name, { startAt });
    return character;
  });
  return way("Character", all, (seconds) => all.forEach((character) => character.update(seconds)));
}

export function driven(subject: Subject): Way {
  const skeletons: THREE.Skeleton[] = [];
  const all = populate(subject, (startAt) => {
    const character = new DrivenCharacter(
      { scene: cloneWithSharedSkeletons(subject.gltf, skeletons) },
      subject.model.asset,
    );
    character.player.play(subject.clip.name, { startAt });
    return character;
  });
  return way(
    "DrivenCharacter",
    all,
    (seconds) => all.forEach((character) => character.update(seconds)),
    skeletons,
  );
}
