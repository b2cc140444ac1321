import type { Chosen, Converted } from "./messages.js";

export async function demoFile(name: string): Promise<Chosen> {
  const response = await fetch(`demo/${name}`);
  if (!response.ok) throw new Error(`demo/${name}: the server answered with ${response.status}`);
  return { name, bytes: await response.blob() };
}

/** It was converted beforehand, so the page opens without the converter. */
export async function loadDemo(): Promise<Converted> {
  const [model, diagram] = await Promise.all(["mannequin.sinew", "mannequin.svg"].map(demoFile));
  const bytes = new Uint8Array(await model.bytes.arrayBuffer());
  return {
    name: "Mannequin",
    bytes,
    warnings: [],
    diagrams: [await diagram.bytes.text()],
    isExtended: false,
  };
}
