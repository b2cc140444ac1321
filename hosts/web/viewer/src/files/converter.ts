/** Hands work to the worker, and shows how it goes. */

import type { Progress } from "sinew-animation/convert";
import { byId } from "../dom.js";
import type { Answer, Request } from "./messages.js";

const STAGES = { reading: "Reading", meshes: "Building the meshes", clips: "Compressing" };

let worker: Worker | undefined;
let abandon: (() => void) | undefined;

export function showProgress(text: string, share?: number): void {
  byId("progress").hidden = false;
  byId("step").textContent = text;
  const bar = byId<HTMLProgressElement>("bar");
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export function hideProgress(): void {
  byId("progress").hidden = true;
}

function report({ stage, item, done, total }: Progress): void {
  showProgress(`${STAGES[stage]} ${item}`.trim(), stage === "clips" ? done / total : undefined);
}

/** Stops the work in hand. A worker in WebAssembly hears no message, so it is ended. */
export function cancel(): void {
  if (abandon === undefined) return;
  worker?.terminate();
  worker = undefined;
  abandon();
}

/** Gives `null` if it is cancelled, which a further request also does. */
export function ask<T>(request: Request): Promise<T | null> {
  cancel();
  showProgress("Starting the converter");
  worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(request);
  return new Promise((resolve, reject) => {
    const finish = (settle: () => void): void => {
      abandon = undefined;
      hideProgress();
      settle();
    };
    abandon = () => finish(() => resolve(null));
    worker!.onerror = () => {
      worker = undefined;
      finish(() =>
        reject(new Error("The converter could not be loaded. Check the connection, and try again.")),
      );
    };
    worker!.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("progress" in data) report(data.progress);
      else if ("error" in data) finish(() => reject(new Error(data.error)));
      else finish(() => resolve(data.result as T));
    };
  });
}
