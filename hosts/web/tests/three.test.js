import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { after, test } from "node:test";
import { convert } from "sinew-animation/convert";
import { launch, openPage, serve } from "./support/browser.js";
import { DEMO, MANNEQUIN, manual, PACKAGE } from "./support/files.js";
import { flag } from "./support/flag.js";

const importMap = manual("html")[0].replaceAll("./node_modules/sinew-animation", ".");
const extras = { "/index.html": importMap, "/hero.sinew": readFileSync(`${DEMO}/mannequin.sinew`) };
const browser = await launch();
const page = await openPage(browser, await serve(PACKAGE, extras));
after(() => browser.close());
await page.evaluate(async () => {
  const modules = [
    "three/addons/loaders/GLTFLoader.js",
    "three/addons/utils/SkeletonUtils.js",
    "sinew-animation",
    "sinew-animation/three",
    "/tests/support/studio.js",
  ];
  for (const module of modules) Object.assign(window, await import(module));
  window.THREE = await import("three");
  window.hero = await new window.SinewLoader().loadAsync("hero.sinew");
  window.draw = window.studio(new window.THREE.Box3().setFromObject(window.hero));
});

async function inPage(work, given) {
  const result = await page.evaluate(work, given);
  assert.deepEqual(page.faults.splice(0), []);
  return result;
}

// SINEW_MODELS may list further .glb files.
const paths = [`${MANNEQUIN}/mannequin.glb`, ...(process.env.SINEW_MODELS?.split(delimiter) ?? [])];
const models = [
  ["flag.gltf", Buffer.from(flag())],
  ...paths.map((path) => [basename(path), readFileSync(path)]),
];

for (const [name, bytes] of models) {
  test(`${name} and its shadow look as GLTFLoader and AnimationMixer have them`, async (context) => {
    extras["/model.gltf"] = bytes;
    extras["/model.sinew"] = (await convert({ name, bytes })).bytes;
    const differences = await inPage(async () => {
      const { THREE, GLTFLoader, SinewLoader, DrivenCharacter, InstancedCrowd, studio, difference } = window;
      const [gltf, second] = await Promise.all([0, 1].map(() => new GLTFLoader().loadAsync("model.gltf")));
      const clip = gltf.animations.find((clip) => /^(run|walk)/i.test(clip.name)) ?? gltf.animations[0];
      const time = clip.duration * 0.6;
      const draw = studio(new THREE.Box3().setFromObject(gltf.scene));
      // As the converter does it. Flat shading would follow the skinned faces.
      for (const { scene } of [gltf, second]) {
        scene.traverse(({ geometry, material }) => {
          if (!material?.flatShading) return;
          geometry.computeVertexNormals();
          material.flatShading = false;
        });
      }
      const atRest = draw(gltf.scene);
      const mixer = new THREE.AnimationMixer(gltf.scene);
      mixer.clipAction(clip).play();
      mixer.update(time);
      const expected = draw(gltf.scene);

      const character = await new SinewLoader().loadAsync("model.sinew");
      const driven = new DrivenCharacter(second, character.model.asset);
      const crowd = new InstancedCrowd(character.model);
      // So that the one that shows has its palette far into the texture.
      for (let index = 0; index < 300; index++) crowd.spawn().visible = false;
      const { clips } = character.player.info;
      for (const { player } of [character, driven, crowd.spawn()])
        player.play(clips[gltf.animations.indexOf(clip)].name, { repeat: "once" });
      const pictures = [character, driven, crowd].map((object) => (object.update(time), draw(object)));
      return [atRest, ...pictures].map((pixels) => difference(expected, pixels));
    });
    context.diagnostic(
      `at rest, Character, DrivenCharacter, InstancedCrowd: ${differences.map((share) => share.toFixed(4))}`,
    );
    assert.ok(differences[0] > 0.1, "the clip does not show");
    assert.ok(
      differences.slice(1).every((share) => share < 0.01),
      String(differences),
    );
  });
}

test("a crowd takes one draw call for each mesh, as it grows and shrinks", async () => {
  const found = await inPage(() => {
    const { Character, InstancedCrowd, THREE, hero, draw, difference, renderer } = window;
    const crowd = new InstancedCrowd(hero.model);
    const calls = () => (
      crowd.update(0),
      renderer.render(crowd, new THREE.PerspectiveCamera()),
      renderer.info.render.calls
    );
    const counts = [calls()];
    for (const more of [1, 200]) {
      for (let index = 0; index < more; index++) crowd.spawn();
      counts.push(calls());
    }
    const [last, alone] = [crowd.members.at(-1), new Character(hero.model)];
    for (const member of crowd.members.slice(0, -1)) member.dispose();
    for (const actor of [last, alone]) {
      actor.player.play("Attack");
      actor.position.x = 0.3;
      actor.rotation.y = 1;
      actor.socket("leftGrip").add(new THREE.Mesh(new THREE.BoxGeometry(0.3, 0.3, 0.3)));
    }
    for (const object of [crowd, alone]) object.update(0.3);
    return {
      counts,
      meshes: hero.meshes.length,
      members: crowd.members.length,
      apart: difference(draw(alone), draw(crowd)),
    };
  });
  assert.deepEqual(found.counts, [0, found.meshes, found.meshes]);
  assert.equal(found.members, 1);
  assert.ok(found.apart < 0.005, String(found.apart));
});

test("a picture is right after the memory has grown between the update and the drawing", async () => {
  const apart = await inPage(async () => {
    const { Asset, hero, draw, difference } = window;
    const [first, second] = [hero.clone(), hero.clone()];
    for (const character of [first, second]) character.player.play("Run");
    first.update(0.2);
    const expected = draw(first);
    second.update(0.2);
    await Asset.load(new Uint8Array(2 ** 26)).catch(() => {});
    first.dispose();
    return difference(expected, draw(second));
  });
  assert.equal(apart, 0);
});

test("raycasts and culling go by the pose", async () => {
  const found = await inPage(() => {
    const { THREE, hero, renderer } = window;
    const character = hero.clone();
    character.player.overrideTranslation("Root", [20, 0, 0]);
    character.update(0);
    character.updateMatrixWorld();
    return [0, 20].map((x) => {
      const camera = new THREE.PerspectiveCamera().translateX(x).translateY(1.2).translateZ(3);
      renderer.render(character, camera);
      const hits = new THREE.Raycaster(camera.position, new THREE.Vector3(0, 0, -1)).intersectObject(
        character,
      );
      return [hits.length > 0, renderer.info.render.calls > 0];
    });
  });
  assert.deepEqual(found, [
    [false, false],
    [true, true],
  ]);
});

test("root motion moves a steered character and a member of a crowd alike", async () => {
  const [alone, member] = await inPage(() => {
    const { InstancedCrowd, hero } = window;
    const crowd = new InstancedCrowd(hero.model);
    const actors = [hero.clone(), crowd.spawn()];
    for (const actor of actors) actor.player.playMatching();
    for (let frame = 0; frame < 300; frame++) {
      for (const actor of actors) actor.steer([2, 0, 0]);
      for (const object of [actors[0], crowd]) object.update(1 / 60);
    }
    return actors.map((actor) => actor.position.toArray());
  });
  assert.deepEqual(member, alone);
  assert.ok(alone[0] > 8 && alone[0] < 10.5 && Math.abs(alone[2]) < 1, String(alone));
});

test("a scene of another file, and a file that is not there, are errors that say so", async () => {
  extras["/model.gltf"] = flag();
  extras["/page.sinew"] = "<!doctype html><title>Not found</title>";
  const messages = await inPage(async () => {
    const { GLTFLoader, SinewLoader, DrivenCharacter, hero } = window;
    const driving = new GLTFLoader()
      .loadAsync("model.gltf")
      .then((gltf) => new DrivenCharacter(gltf, hero.model.asset));
    return Promise.all(
      [driving, new SinewLoader().loadAsync("page.sinew")].map((work) =>
        work.catch((error) => error.message),
      ),
    );
  });
  assert.match(messages[0], /joint "Hips" is not in the scene/);
  assert.match(messages[1], /^page.sinew: .*not a/);
});

test("the manual's example shows all its characters", async () => {
  extras["/model.gltf"] = readFileSync(`${MANNEQUIN}/mannequin.glb`);
  const found = await inPage(async (example) => {
    const { THREE, GLTFLoader, draw } = window;
    const given = {
      scene: new THREE.Group(),
      sword: new THREE.Object3D(),
      gltf: await new GLTFLoader().loadAsync("model.gltf"),
      dt: 0.1,
    };
    Function(...Object.keys(given), example)(...Object.values(given));
    return given.scene.children.slice().map((object) => draw(object).some(Boolean));
  }, manual("js")[1]);
  assert.deepEqual(found, [true, true, true]);
});

test("nodes with no names are told apart by their numbers, in a scene that has been moved and in its clone", async () => {
  const gltf = JSON.parse(flag());
  gltf.nodes = [{ mesh: 0 }, { mesh: 0 }];
  gltf.scenes[0].nodes = [0, 1].reverse();
  gltf.animations[0].channels.pop();
  extras["/model.gltf"] = JSON.stringify(gltf);
  extras["/model.sinew"] = (
    await convert({ name: "twins.gltf", bytes: Buffer.from(extras["/model.gltf"]) })
  ).bytes;
  const found = await inPage(async () => {
    const { THREE, Asset, GLTFLoader, DrivenCharacter } = window;
    const gltf = await new GLTFLoader().loadAsync("model.gltf");
    gltf.scene.position.x = 3;
    const first = new DrivenCharacter(gltf, await Asset.load("model.sinew"));
    const step = (driven) => {
      driven.player.play("Wave", { repeat: "once" });
      driven.update(1);
      const turns = driven.children[0].children.map((node) => Number(node.quaternion.z.toFixed(3)));
      return [...turns, driven.socket("node_1").getWorldPosition(new THREE.Vector3()).x];
    };
    return [step(first), step(first.clone())];
  });
  assert.deepEqual(found, [
    [0.6, 0, 3],
    [0.6, 0, 3],
  ]);
});

test("SkeletonUtils clones a character with its props, and a whole scene can be disposed", async () => {
  const apart = await inPage(() => {
    const { THREE, InstancedCrowd, hero, clone, draw, difference } = window;
    const first = hero.clone();
    first.socket("head").add(new THREE.Mesh(new THREE.BoxGeometry(0.4, 0.4, 0.4)));
    const second = clone(first);
    for (const character of [first, second]) {
      character.player.play("Run");
      for (const seconds of [-0.001, 0.2]) character.update(seconds);
    }
    const apart = difference(draw(first), draw(second));
    const crowd = new InstancedCrowd(hero.model);
    crowd.spawn();
    const scene = new THREE.Group().add(first, second, crowd);
    scene.traverse((object) => object.dispose());
    draw(scene);
    return apart;
  });
  assert.equal(apart, 0);
});

test("a crowd frees its buffers, and a member may ride on another object", async () => {
  const { left, apart } = await inPage(() => {
    const { THREE, InstancedCrowd, hero, renderer, draw, difference } = window;
    const gl = renderer.getContext();
    let left = 0;
    const counting = (name, change) =>
      (gl[name] = (buffer) => ((left += change), WebGL2RenderingContext.prototype[name].call(gl, buffer)));
    const crowd = new InstancedCrowd(hero.model);
    const alone = hero.clone().translateX(0.4);
    const expected = draw(alone);
    counting("createBuffer", 1);
    counting("deleteBuffer", -1);
    const cart = new THREE.Group().translateX(0.4).add(crowd.spawn());
    for (let index = 0; index < 5; index++) {
      crowd.spawn().visible = false;
      crowd.update(0);
      renderer.render(crowd, new THREE.PerspectiveCamera());
    }
    const apart = difference(expected, draw(crowd));
    for (const object of [crowd, cart]) object.dispose();
    return { left, apart };
  });
  assert.equal(left, 0);
  assert.ok(apart < 0.005, String(apart));
});
