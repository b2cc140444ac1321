/** The packed package, in an empty project outside the checkout. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { launch, openPage, serve } from "./support/browser.js";
import { MANNEQUIN, manual, PACKAGE, ROOT } from "./support/files.js";

const project = mkdtempSync(`${tmpdir()}/sinew-game-`);
const env = { ...process.env, SINEW: ROOT };
const run = (program, ...parameters) =>
  execFileSync(program, parameters, { cwd: project, env, encoding: "utf8" });
const [example] = manual("js");

// The first line builds the package, which these tests presume.
run("bash", "-ec", manual("sh")[0].replace(/^.*npm run build.*\n/, ""));
writeFileSync(`${project}/main.js`, example);
copyFileSync(`${project}/public/hero.sinew`, `${project}/hero.sinew`);
const vite = await import(`${project}/node_modules/vite/dist/node/index.js`);
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(project, { recursive: true });
});

async function assertMoves(url) {
  const page = await openPage(browser, url, { viewport: { width: 320, height: 240 } });
  await page.waitForSelector("canvas");
  const pictures = new Set();
  for (let shot = 0; shot < 40 && pictures.size < 4; shot++)
    pictures.add((await page.screenshot()).toString("base64"));
  assert.deepEqual(page.faults, []);
  assert.equal(pictures.size, 4);
  await page.close();
}

test("the manual's 15 lines show a moving character with Vite's server", async () => {
  assert.ok(example.trim().split("\n").length <= 15);
  const server = await vite.createServer({
    root: project,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  await assertMoves(server.resolvedUrls.local[0]).finally(() => server.close());
});

test("and in Vite's build, which leaves the converter out", async () => {
  await vite.build({ root: project, logLevel: "error" });
  await assertMoves(await serve(`${project}/dist`));
  assert.deepEqual(
    readdirSync(`${project}/dist/assets`)
      .filter((name) => name.endsWith(".wasm"))
      .map((name) => name.slice(0, 6)),
    ["sinew-"],
  );
});

test("and with no bundler", async () => {
  await assertMoves(
    await serve(project, { "/index.html": manual("html")[0] + readFileSync(`${project}/index.html`) }),
  );
});

test("a worker converts and plays, with the bits of node", async () => {
  copyFileSync(`${MANNEQUIN}/mannequin.fbx`, `${project}/hero.fbx`);
  const program = (runtime, converter, report) => `
    import { Asset, Player } from "${runtime}";
    import { convert } from "${converter}";
    const { bytes } = await convert({ name: "hero.fbx", bytes: "hero.fbx" });
    const player = new Player(await Asset.load(bytes));
    player.play("Run");
    player.update(0.3);
    ${report}(player.evaluate().palette.join());`;
  writeFileSync(
    `${project}/node.mjs`,
    program("sinew-animation", "sinew-animation/convert", "process.stdout.write"),
  );
  const dist = "./node_modules/sinew-animation/dist";
  const extras = {
    "/index.html": "<p>",
    "/worker.js": program(`${dist}/index.js`, `${dist}/convert/index.js`, "postMessage"),
  };
  const page = await openPage(browser, await serve(project, extras));
  const inWorker = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        Object.assign(new Worker("worker.js", { type: "module" }), {
          onmessage: ({ data }) => resolve(data),
          onerror: (event) => reject(event.message),
        });
      }),
  );
  assert.equal(inWorker, run(process.execPath, "node.mjs"));
  assert.ok(inWorker.length > 1000);
});

test("the package's types hold a strict program to its interface", () => {
  run("npm", "install", "--silent", "@types/three@0.188");
  const misuse = '// @ts-expect-error\nhero.player.play("Walk", { repeat: "often" });';
  writeFileSync(
    `${project}/main.mts`,
    `import "sinew-animation";\nimport "sinew-animation/convert";\n${example}${misuse}`,
  );
  const tsc = `${PACKAGE}/node_modules/typescript/bin/tsc`;
  assert.equal(run(process.execPath, tsc, "--strict", "--noEmit", "--module", "nodenext", "main.mts"), "");
});
