/**
 * The converter. Its WebAssembly is loaded at the first call. It runs on the thread that calls it, and may take
 * seconds, so a page calls it from a worker.
 */

import { checkOptions, unexpected } from "../checks.js";
import { type Input, type Progress, runJob } from "./job.js";

export { init, MOST_BYTES, type Input, type Progress } from "./job.js";

/** Something that was dropped, changed or guessed. */
export interface Warning {
  /** All of it, with the cure, as one line. */
  message: string;
  file: string;
  /** The kind of thing that it is about, such as `mesh`, and that thing's name. */
  item: string;
  name: string;
  /** In kebab case, such as `missing-file`. */
  cause: string;
}

/** As the command line's options of the same names. */
export interface Settings {
  scale?: number;
  up?: "y" | "z";
  /** In metres. */
  tolerance?: number;
  /** What becomes of the clips' travel over the ground. By default it stays in the pose. */
  travel?: "rootMotion" | "inPlace";
  /** Keeps at most four bones for a vertex. */
  fourInfluences?: boolean;
  /** Retargets the clip files even if they seem to have the model's rig. */
  retarget?: boolean;
  /** Makes the clip files a database for motion matching. */
  matching?: boolean;
  pack?: boolean;
  library?: boolean;
  trim?: boolean;
  /** Makes a warning an error. */
  strict?: boolean;
  onlyClips?: readonly string[];
}

export interface ConvertOptions extends Settings {
  /** Files of clips, from any rig. */
  clips?: readonly Input[];
  /** A controller's TOML file, or a QFSM file for each layer. */
  controller?: readonly Input[];
  /** Textures, data files and whatever else the others name. */
  sideFiles?: readonly Input[];
  onProgress?: (progress: Progress) => void;
}

export interface Conversion {
  /** A `.sinew` file. */
  bytes: Uint8Array<ArrayBuffer>;
  warnings: Warning[];
  /** Enough to tell a character from a prop, or from a file of clips. */
  summary: { skinnedVertices: number; rigidVertices: number; clips: number };
}

export interface Encoding {
  files: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  warnings: Warning[];
}

/** What part a file can play. A model may also be a file of clips. */
export type Role = "recipe" | "model" | "clips" | "controller" | "side";

const OPTIONS = [
  "clips",
  "controller",
  "sideFiles",
  "onProgress",
  "scale",
  "up",
  "tolerance",
  "travel",
  "fourInfluences",
  "retarget",
  "matching",
  "pack",
  "library",
  "trim",
  "strict",
  "onlyClips",
];
const ASSET = "asset.sinew";

/** Converts glTF, VRM, FBX, COLLADA, BVH, OBJ, BBMOD, `.sinew` or a recipe. */
export async function convert(model: Input, options: ConvertOptions = {}): Promise<Conversion> {
  checkOptions(options, OPTIONS);
  const { clips = [], controller = [], sideFiles = [], onProgress, ...settings } = options;
  for (const [key, value] of Object.entries(settings)) {
    if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${key} is ${value}`);
  }
  const task = {
    convert: { model: model?.name, clips: names(clips), controller: names(controller), settings },
  };
  const inputs = [model, ...clips, ...controller, ...sideFiles];
  const { result, outputs } = await runJob<Omit<Conversion, "bytes">>(task, inputs, onProgress);
  return { ...result, bytes: outputs[0] };
}

/** Writes a `.sinew` file as `.glb` or `.bbmod`, by the name's extension. BBMOD has further files for clips and materials. */
export async function encode(asset: Uint8Array, name: string): Promise<Encoding> {
  const task = { encode: { asset: ASSET, name } };
  const job = await runJob<{ names: string[]; warnings: Warning[] }>(task, [{ name: ASSET, bytes: asset }]);
  const files = job.outputs.map((bytes, index) => ({ name: job.result.names[index], bytes }));
  return { files, warnings: job.result.warnings };
}

/** A diagram in SVG for each of a `.sinew` file's controllers. */
export async function drawControllers(asset: Uint8Array): Promise<string[]> {
  return (await runJob<string[]>({ draw: { asset: ASSET } }, [{ name: ASSET, bytes: asset }])).result;
}

/** The role of each of some files that a user has chosen. */
export async function findRoles(files: readonly Input[]): Promise<Role[]> {
  const task = { sort: { names: names(files) } };
  // Only these are told apart by what they say.
  const texts = files.filter((file) => /\.toml$/i.test(file.name));
  return (await runJob<Role[]>(task, texts)).result;
}

function names(files: readonly Input[]): string[] {
  if (!Array.isArray(files)) throw unexpected(files, "a list of files");
  return files.map((file: Input) => file?.name);
}
