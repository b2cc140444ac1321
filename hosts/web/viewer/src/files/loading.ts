/** From whatever files were chosen to one character. */

import {
  type Conversion,
  convert,
  type ConvertOptions,
  drawControllers,
  findRoles,
  type Progress,
  type Role,
} from "sinew-animation/convert";
import type { Chosen, Converted, Purpose } from "./messages.js";
import { unpack } from "./unpacking.js";

/** A character on its way. */
type Draft = Omit<Converted, "diagrams">;
type Opened = Draft & Pick<Conversion, "summary"> & { file: Chosen };

/** What a model names, and is of no use alone. */
const SIDE_FILE = /\.(png|jpe?g|webp|tga|bmp|bin|mtl|bbmat)$/i;

export async function load(
  purpose: Purpose,
  chosen: Chosen[],
  current: Converted,
  onProgress: (progress: Progress) => void,
): Promise<Converted> {
  const files = (await Promise.all(chosen.map(unpack))).flat();
  const draft = await new Loading(files, await findRoles(files), onProgress).run(purpose, current);
  const { name, bytes, warnings, isExtended } = draft;
  return { name, bytes, warnings, isExtended, diagrams: await drawControllers(bytes) };
}

class Loading {
  readonly #files: Chosen[];
  readonly #roles: Role[];
  readonly #common: ConvertOptions;

  constructor(files: Chosen[], roles: Role[], onProgress: (progress: Progress) => void) {
    this.#files = files;
    this.#roles = roles;
    this.#common = { sideFiles: files, onProgress };
  }

  #having(role: Role): Chosen[] {
    return this.#files.filter((_, index) => this.#roles[index] === role);
  }

  /** A TOML file includes its QFSM files by itself. */
  get #controller(): Chosen[] {
    const tomls = this.#having("controller").filter((file) => /\.toml$/i.test(file.name));
    return tomls.length > 0 ? tomls : this.#having("controller");
  }

  async run(purpose: Purpose, current: Converted): Promise<Draft> {
    const [recipe] = this.#having("recipe");
    if (recipe) return this.#open(recipe);
    if (this.#files.every((file) => SIDE_FILE.test(file.name))) {
      throw new Error(`${this.#files[0].name}: choose or drop it together with its model`);
    }
    // The converter knows a misnamed file by its contents, and says what is wrong with any other.
    const models = this.#roles.every((role) => role === "side")
      ? this.#files.slice(0, 1)
      : this.#having("model");
    if (purpose === "open" && models.length > 0) return this.#assemble(models);

    const clips = [...models, ...this.#having("clips")];
    const added = { clips, controller: this.#controller, matching: purpose === "takes" };
    try {
      return await this.#extend({ ...current, isExtended: true }, added);
    } catch (error) {
      // A capture that does not fit the character is shown on its own skeleton.
      if (purpose !== "open" || clips.length === 0) throw error;
      return warned(await this.#open(clips[0]), [(error as Error).message]);
    }
  }

  /** The model with the most skin is the character. The others give their clips, as far as those fit. */
  async #assemble(models: Chosen[]): Promise<Draft> {
    const opened: Opened[] = [];
    const failures: string[] = [];
    for (const model of models) {
      await this.#open(model).then(
        (one) => opened.push(one),
        (error: Error) => failures.push(error.message),
      );
    }
    const [best, ...others] = opened.sort(
      ({ summary: a }, { summary: b }) =>
        b.skinnedVertices - a.skinnedVertices || b.rigidVertices - a.rigidVertices,
    );
    if (best === undefined) throw new Error(failures[0]);

    const unused = others
      .filter(({ summary }) => summary.clips === 0)
      .map(({ name }) => `${name}: it has no clip, and is left out`);
    const moving = others.filter(({ summary }) => summary.clips > 0).map(({ file }) => file);
    let draft: Draft = warned(best, [...failures, ...unused]);
    for (const file of [
      ...moving,
      ...this.#having("clips").filter((file) => !this.#clipsOf(best.file).includes(file)),
    ]) {
      draft = await this.#extend(draft, { clips: [file] }).catch((error: Error) =>
        warned(draft, [error.message]),
      );
    }
    return this.#controller.length > 0 ? this.#extend(draft, { controller: this.#controller }) : draft;
  }

  /** BBMOD's clips go by their model's numbers, so they are read with it. */
  #clipsOf(model: Chosen): Chosen[] {
    return /\.bbmod$/i.test(model.name) ? this.#files.filter((file) => /\.bbanim$/i.test(file.name)) : [];
  }

  async #open(file: Chosen): Promise<Opened> {
    const { bytes, warnings, summary } = await convert(file, { ...this.#common, clips: this.#clipsOf(file) });
    const name = file.name.split("/").at(-1)!;
    return {
      name,
      bytes,
      warnings: warnings.map(({ message }) => message),
      isExtended: false,
      summary,
      file,
    };
  }

  /** Clips that share no joint's name with the model are retargeted only when that is asked for. */
  async #extend(draft: Draft, added: ConvertOptions): Promise<Draft> {
    const model = { name: `${draft.name} (open).sinew`, bytes: draft.bytes };
    const options = { ...this.#common, ...added };
    const { bytes, warnings } = await convert(model, options).catch((error: unknown) => {
      if (!added.clips?.length) throw error;
      return convert(model, { ...options, retarget: true });
    });
    return warned(
      { ...draft, bytes },
      warnings.map(({ message }) => message),
    );
  }
}

function warned(draft: Draft, warnings: string[]): Draft {
  return { ...draft, warnings: [...new Set([...warnings, ...draft.warnings])] };
}
