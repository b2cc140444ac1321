/** Starts the viewer, and takes files in and out of it. */

import { init } from "sinew-animation";
import { byId, element } from "./dom.js";
import { listenForFiles } from "./files/choosing.js";
import { ask, cancel, hideProgress, showProgress } from "./files/converter.js";
import { demoFile, loadDemo } from "./files/demo.js";
import type { Chosen, Converted, Download, Format, Purpose } from "./files/messages.js";
import { hideError, showError, showWarnings } from "./notices.js";
import { Viewer } from "./viewer.js";

/** How long a download's bytes are kept for the browser to save, in milliseconds. */
const DOWNLOAD_TIME = 60_000;

let viewer: Viewer;
let current: Converted;

async function start(): Promise<void> {
  showProgress("Loading");
  try {
    viewer = new Viewer();
    [current] = await Promise.all([loadDemo(), init()]);
    await viewer.open(current);
  } finally {
    hideProgress();
  }
}

async function load(purpose: Purpose, choice: Promise<Chosen[]>): Promise<void> {
  const files = await choice;
  if (files.length === 0) return;
  await started;
  hideError();
  const converted = await ask<Converted>({ purpose, files, current });
  if (converted === null) return;
  await viewer.open(converted);
  current = converted;
}

async function download(format: Format): Promise<void> {
  byId("formats").hidePopover();
  await started;
  hideError();
  const file = await ask<Download>({ format, current });
  if (file === null) return;
  const href = URL.createObjectURL(new Blob([file.bytes]));
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  if (file.warnings.length > 0) showWarnings([...file.warnings, ...current.warnings]);
}

const started = start();
started.catch(showError);

listenForFiles((purpose, files) => load(purpose, files).catch(showError));
byId("demo-clips").onclick = () => load("add", Promise.all([demoFile("clips.sinew")])).catch(showError);
byId("demo-takes").onclick = () => load("takes", Promise.all([demoFile("takes.sinew")])).catch(showError);
for (const button of document.querySelectorAll<HTMLElement>("[data-format]")) {
  button.onclick = () => download(button.dataset.format as Format).catch(showError);
}
byId("cancel").onclick = cancel;
byId("dismiss").onclick = hideError;
addEventListener("keydown", (event) => event.code === "Escape" && hideError());
