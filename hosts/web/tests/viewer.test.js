import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter } from "node:path";
import { after, test } from "node:test";
import { launch, openPage, serve } from "./support/browser.js";
import { editGlb, file, MANNEQUIN, PACKAGE, text, wave } from "./support/files.js";

const SHOTS = `${PACKAGE}/target/screenshots`;
const FBX = file(`${MANNEQUIN}/mannequin.fbx`);
const GLB = file(`${MANNEQUIN}/mannequin.glb`);
const host = await serve(PACKAGE);
const browser = await launch();
const scratch = mkdtempSync(`${tmpdir()}/sinew-viewer-`);
mkdirSync(SHOTS, { recursive: true });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Each has a page of its own, which must raise no error and ask only its host for files. */
function viewerTest(name, work, options = {}) {
  test(name, async () => {
    const page = await openPage(browser, `${host}/site/`, {
      viewport: { width: 1100, height: 660 },
      ...options,
    });
    page.setDefaultTimeout(120_000);
    page.on("request", (request) => {
      const isOwn = request
        .url()
        .replace(/^blob:/, "")
        .startsWith(`${host}/`);
      if (!isOwn || request.method() !== "GET") page.faults.push(`${request.method()} ${request.url()}`);
    });
    try {
      await shows(page, "#name", "Mannequin");
      await work(page);
      assert.deepEqual(page.faults, []);
    } finally {
      await page.close();
    }
  });
}

/** Waits for a text, unless an error comes first. */
async function shows(page, selector, hasText) {
  const wanted = page.locator(selector, { hasText }).filter({ visible: true });
  await wanted.or(page.locator("#error:visible")).first().waitFor();
  assert.ok(
    (await wanted.count()) > 0,
    `${selector} lacks ${hasText}: ${await page.textContent("#message")}`,
  );
}

async function choose(page, button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click(button)]);
  await chooser.setFiles(
    files.map((chosen) =>
      chosen.bytes ? { name: chosen.name, mimeType: "", buffer: Buffer.from(chosen.bytes) } : chosen,
    ),
  );
}

/** As the desktop does it, so that folders work. */
async function drop(page, paths, x) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x,
      y: 300,
      data: { items: [], files: paths, dragOperationsMask: 1 },
    });
  }
}

function saved({ name, bytes }, folder = scratch) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/${name}`, bytes);
  return `${folder}/${name}`;
}

async function download(page, format) {
  await page.click("#download");
  const [done] = await Promise.all([page.waitForEvent("download"), page.click(`[data-format=${format}]`)]);
  return { name: done.suggestedFilename(), bytes: readFileSync(await done.path()) };
}

const shoot = (page, name) => page.screenshot({ path: `${SHOTS}/${name}.png` });

/** The middle of the stage, which has no controls. */
async function picture(page) {
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  return (await page.screenshot({ clip: { x: 200, y: 140, width: 360, height: 440 } })).toString("base64");
}

viewerTest("the demo plays, and is scrubbed, blended and shown as a skeleton", async (page) => {
  const pictures = [await picture(page), await picture(page)];
  await shoot(page, "demo");
  await page.locator("#scrub").fill("250");
  await shows(page, "#time", /^0\.2\d/);
  pictures.push(await picture(page));
  assert.equal(await picture(page), pictures.at(-1));
  await page.selectOption("#partner", { label: "Crouch" });
  pictures.push(await picture(page));
  await page.click("#show-skeleton");
  await page.selectOption("#joint", { label: "Thigh.L" });
  pictures.push(await picture(page));
  await shoot(page, "blend");
  assert.equal(new Set(pictures).size, pictures.length);
});

viewerTest(
  "the diagram follows a controller's inputs",
  async (page) => {
    const lit = (layer, state) => shows(page, `#diagram [data-layer="${layer}"] .current`, state);
    await page.click("#tab-controller");
    await lit(0, "STAND");
    await page.getByLabel("speed", { exact: true }).fill("3");
    await lit(0, "MOVE");
    await shoot(page, "controller");
    await page.getByRole("button", { name: "CROUCH" }).click();
    await lit(0, "SNEAK");
    assert.equal(await page.locator("#diagram .current").count(), 2);
  },
  { viewport: { width: 1360, height: 800 } },
);

viewerTest(
  "a dropped FBX takes dropped clips of another rig, and downloads that convert back",
  async (page) => {
    await drop(page, [saved(FBX)], 200);
    await shows(page, "#name", "mannequin.fbx");
    await drop(page, [saved(wave())], 900);
    await shows(page, "#clip-list label:has(:checked)", "Wave");
    await page.locator("#scrub").fill("900");
    await shoot(page, "retargeted");

    const [sinew, glb, zip] = [
      await download(page, "sinew"),
      await download(page, "glb"),
      await download(page, "bbmod"),
    ];
    for (const [name, files] of [
      ["mannequin.sinew", [sinew]],
      ["mannequin.glb", [glb]],
      ["mannequin.bbmod", [zip]],
    ]) {
      await choose(page, "#open", files);
      await shows(page, "#name", name);
      await shows(page, "#facts", "9 clips");
      await shows(page, "#clip-list", "Wave");
    }
  },
);

viewerTest("a folder opens with its side files, and a missing one is a warning", async (page) => {
  const obj = text("tile.obj", "mtllib looks/tile.mtl\nusemtl Red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  await choose(page, "#open", [obj]);
  await shows(page, "#warning-list", /tile.mtl.*drop it together with the model/);
  await shoot(page, "warnings");
  saved(obj, `${scratch}/pack`);
  saved(text("tile.mtl", "newmtl Red\nKd 1 0 0\n"), `${scratch}/pack/looks`);
  await drop(page, [`${scratch}/pack`], 200);
  await shows(page, "#warning-count", "No warnings");
  await shows(page, "#name", "tile.obj");
});

viewerTest(
  "a damaged file and one that is too large give a message, and what was open stays",
  async (page) => {
    await choose(page, "#open", [{ name: "cut.fbx", bytes: FBX.bytes.subarray(0, 400_000) }]);
    await shows(page, "#message", /^cut\.fbx: /);
    await shoot(page, "damaged");
    await page.keyboard.press("Escape");
    const huge = saved({ name: "huge.glb", bytes: GLB.bytes });
    truncateSync(huge, 3 * 2 ** 30);
    await choose(page, "#open", [huge]);
    await shows(page, "#message", "huge.glb: 3072 MiB are more than the 512 MiB");
    await shows(page, "#name", "Mannequin");
    assert.notEqual(await picture(page), await picture(page));
  },
);

viewerTest(
  "the page goes on drawing while the converter is busy, and that can be cancelled",
  async (page) => {
    // The converter waits for as long as its module does.
    await page.context().route("**/convert*.wasm", () => {}, { times: 1 });
    await choose(page, "#open", [GLB]);
    await shows(page, "#step", "converter");
    assert.notEqual(await picture(page), await picture(page));
    await page.click("#cancel");
    await page.locator("#progress").waitFor({ state: "hidden" });
    await page.evaluate(() => {
      const step = document.querySelector("#step");
      window.steps = [];
      new MutationObserver(() => window.steps.push(step.textContent)).observe(step, { childList: true });
    });
    await choose(page, "#open", [FBX]);
    await shows(page, "#name", "mannequin.fbx");
    assert.match((await page.evaluate(() => window.steps)).join(), /Reading mannequin.fbx.*Compressing/);
  },
);

viewerTest("names in files are only text", async (page) => {
  const name = "<img src=x onerror=alert(1)>&amp;'";
  const bytes = editGlb(GLB.bytes, (json) => {
    json.animations[0].name = json.nodes.find((node) => node.name === "Head").name = name;
  });
  const logic = `name = "${name}"\n[[layers]]\nname = "${name}"\nstates = { "${name}" = "${name}" }`;
  await choose(page, "#open", [{ name: `${name}.glb`, bytes }, text("logic.toml", logic)]);
  for (const selector of ["#name", "#clip-list"]) await shows(page, selector, name);
  await page.click("#tab-controller");
  for (const selector of ["#layers", "#diagram .current"]) await shows(page, selector, name);
  await choose(page, "#add", [text(`${name}.bvh`, "HIERARCHY")]);
  await shows(page, "#message", name);
  assert.equal(await page.locator("img").count(), 1);
});

viewerTest("the keyboard alone chooses a clip, pauses and steers", async (page) => {
  const tabTo = async (selector, key = "Tab") => {
    for (let presses = 0; presses < 20 && (await page.locator(`${selector}:focus`).count()) === 0; presses++)
      await page.keyboard.press(key);
    assert.equal(await page.locator(`${selector}:focus`).count(), 1);
  };
  await tabTo("#clip-list input");
  await page.keyboard.press("ArrowDown");
  await shows(page, "#clip-list label:has(:checked)", "Run");
  await page.keyboard.press("Space");
  await shows(page, "#pause", "Play");
  await tabTo("#tab-clips", "Shift+Tab");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.down("Shift");
  await page.keyboard.down("KeyD");
  await shows(page, "#pace", /^[2-4]\./);
  await shoot(page, "steer");
});

viewerTest(
  "on a phone it all fits, and a finger steers a character that was given takes",
  async (page) => {
    await shoot(page, "phone");
    for (const selector of ["#open", "#download", "#speed", "#tab-steer", "#warning-count"]) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 375 && y + height <= 668, `${selector} is off the screen`);
    }
    await page.tap("#tab-controller");
    await shoot(page, "phone-controller");
    await choose(page, "#open", [FBX]);
    await shows(page, "#name", "mannequin.fbx");
    await page.tap("#tab-steer");
    await page.tap("#demo-takes");
    await shows(page, "#pace", "m/s");
    const { x, y, width, height } = await page.locator("#stick").boundingBox();
    const session = await page.context().newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: x + width * 0.9, y: y + height / 2 }],
    });
    await shows(page, "#pace", /^[2-4]\./);
    await shoot(page, "phone-steer");
  },
  { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
);

viewerTest(
  "of several files the one with skin is the character, and a prop or a damaged one is a warning",
  async (page) => {
    const prop = text("prop.obj", `${"# padding\n".repeat(100_000)}v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`);
    await choose(page, "#open", [prop, GLB, wave(), text("broken.fbx", "Kaydara FBX Binary")]);
    await shows(page, "#name", "mannequin.glb");
    await shows(page, "#clip-list", "Wave");
    await shows(page, "#warning-list", /broken.fbx: .*prop.obj: it has no clip/);
  },
);

// SINEW_FILES may list further characters, and SINEW_CLIPS a file of clips to retarget to each.
for (const path of process.env.SINEW_FILES?.split(delimiter) ?? []) {
  viewerTest(`${basename(path)} opens, and moves by another rig's clips`, async (page) => {
    await drop(page, [path], 200);
    await shows(page, "#name", /^(?!Mannequin$)/);
    const before = await page.textContent("#facts");
    await drop(page, [process.env.SINEW_CLIPS ?? saved(wave())], 900);
    await shows(page, "#facts", new RegExp(`^(?!${before}$)`));
    assert.notEqual(await picture(page), await picture(page));
    await shoot(page, basename(path));
  });
}
