import { FileLoader, Loader } from "three";
import { Asset } from "../asset.js";
import { blame, type Source } from "../source.js";
import { Character } from "./character.js";
import { Model } from "./model.js";

/** Loads a `.sinew` file as a character. Its `model` makes any number of others. */
export class SinewLoader extends Loader<Character> {
  override load(
    url: string,
    onLoad: (character: Character) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError: (error: unknown) => void = console.error,
  ): void {
    const file = new FileLoader(this.manager).setPath(this.path).setResponseType("arraybuffer");
    file.setRequestHeader(this.requestHeader).setWithCredentials(this.withCredentials);
    // The manager is to wait for the textures too.
    this.manager.itemStart(url);
    const fail = (cause: unknown): void => {
      this.manager.itemError(url);
      onError(blame(url, cause));
    };
    void file
      .loadAsync(url, onProgress)
      .then((bytes) => this.parseAsync(bytes as ArrayBuffer))
      .then(onLoad, fail)
      .finally(() => this.manager.itemEnd(url));
  }

  async parseAsync(source: Source): Promise<Character> {
    return new Character(await Model.create(await Asset.load(source)));
  }
}
