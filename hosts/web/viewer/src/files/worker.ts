/** Converts, away from the page's thread. */

import { zipSync } from "fflate";
import {
  type Conversion,
  convert,
  type ConvertOptions,
  drawControllers,
  encode,
  findRoles,
  type Input,
  type Role,
} from "sinew-animation/convert";
import type { Answer, Chosen, Converted, Download, Format, Purpose, Request } from "./messages.js";

function answer(message: Answer): void {
  postMessage(message);
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    const result =
      "format" in data
        ? await save(data.current, data.format)
        : await load(data.purpose, data.files, data.current);
    answer({ result });
  } catch (error) {
    answer({ error: error instanceof Error ? error.message : String(error) });
  }
};

async function load(purpose: Purpose, files: Chosen[], current: Converted): Promise<Converted> {
  const roles = await findRoles(files);
  const having = (role: Role): Chosen[] => files.filter((_, index) => roles[index] === role);
  const tomls = having("controller").filter((file) => /\.toml$/i.test(file.name));
  const controller = tomls.length > 0 ? tomls : having("controller");
  const [recipe] = having("recipe");
  // A file with the meshes is mostly larger than one with clips alone.
  const models = having("model").sort((a, b) => b.bytes.size - a.bytes.size);
  const motion = [...models, ...having("clips")];

  if (recipe) return open(recipe, { sideFiles: files });
  if (purpose === "open" && models.length > 0)
    return open(motion[0], { clips: motion.slice(1), controller, sideFiles: files });
  if (motion.length + controller.length === 0) {
    // The converter knows a misnamed file by its contents, and says what is wrong with any other.
    if (purpose === "open") return open(files[0], { sideFiles: files });
    motion.push(files[0]);
  }
  try {
    return await extend(current, {
      clips: motion,
      controller,
      sideFiles: files,
      matching: purpose === "takes",
    });
  } catch (error) {
    // A capture that does not fit the character is shown on its own skeleton.
    if (purpose !== "open" || motion.length === 0) throw error;
    const alone = await open(motion[0], { sideFiles: files });
    return { ...alone, warnings: [(error as Error).message, ...alone.warnings] };
  }
}

/** Clips that share no joint's name with the model are retargeted only when that is asked for. */
async function convertAnyRig(model: Input, options: ConvertOptions): Promise<Conversion> {
  try {
    return await convert(model, options);
  } catch (error) {
    if (!options.clips?.length) throw error;
    return convert(model, { ...options, retarget: true });
  }
}

async function open(model: Input, options: ConvertOptions): Promise<Converted> {
  const { bytes, warnings } = await convertAnyRig(model, {
    ...options,
    onProgress: (progress) => answer({ progress }),
  });
  const name = model.name.split("/").at(-1)!;
  const diagrams = await drawControllers(bytes);
  return { name, bytes, warnings: warnings.map((warning) => warning.message), diagrams, isExtended: false };
}

async function extend(current: Converted, options: ConvertOptions): Promise<Converted> {
  const extended = await open({ name: `${stem(current.name)} (open).sinew`, bytes: current.bytes }, options);
  const warnings = [...new Set([...extended.warnings, ...current.warnings])];
  return { ...extended, name: current.name, warnings, isExtended: true };
}

async function save(current: Converted, format: Format): Promise<Download> {
  const name = `${stem(current.name)}.${format}`;
  if (format === "sinew") return { name, bytes: current.bytes, warnings: [] };
  const encoding = await encode(current.bytes, name);
  const warnings = encoding.warnings.map((warning) => warning.message);
  if (format === "glb") return { ...encoding.files[0], warnings };
  const zip = zipSync(Object.fromEntries(encoding.files.map((file) => [file.name, file.bytes])));
  return { name: `${name}.zip`, bytes: zip as Uint8Array<ArrayBuffer>, warnings };
}

function stem(name: string): string {
  return name.replace(/\.[^.]*$/, "") || "character";
}
