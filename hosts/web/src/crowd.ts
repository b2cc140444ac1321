import { type Asset, assetHandle } from "./asset.js";
import type { PaletteFormat } from "./frame.js";
import { beginQueries, checkGround, endQueries, type Ground } from "./ground.js";
import { checkOptions, NO_OPTIONS, unexpected } from "./checks.js";
import { Player } from "./player.js";
import type { MatrixArray } from "./values.js";
import { check, heap, wasm } from "./wasm/instance.js";
import { Loan } from "./wasm/loan.js";
import { name } from "./wasm/names.js";
import { Resource } from "./wasm/resource.js";
import { readMatrix, room, wordAt } from "./wasm/scratch.js";

let updates = 0;

/**
 * Updates many players or controllers, of any assets, in one call. The game owns the list, and may change it
 * between calls: results go by the index in the list last given. Its arrays are views, as a `Frame`'s are.
 */
export class Crowd extends Resource {
  readonly #palettes = this.lend(new Loan(Float32Array));
  readonly #stretch = this.lend(new Loan(Float32Array));
  readonly #texels = this.lend(new Loan(Float32Array));

  /** The asset is any that it will see. `palette` is `mat4` by default. */
  constructor(asset: Asset, options: { palette?: PaletteFormat } = NO_OPTIONS) {
    const shared = assetHandle(asset);
    checkOptions(options, ["palette"]);
    super(check(wasm.crowd_new(shared, name(options.palette ?? "mat4"))), wasm.crowd_free);
    this.#follow();
  }

  /** @internal */
  protected get kind(): string {
    return "crowd";
  }

  /** Lets time pass for each, and computes its pose. If one fails, the others are updated all the same. */
  update(players: readonly Player[], seconds: number, ground?: Ground): void {
    // The runtime would refuse it only after it has taken the new list.
    if (!(seconds >= 0 && seconds < Infinity))
      throw new RangeError(`the step is ${seconds}, but must be finite and at least 0`);
    this.#list(players, ground);
    beginQueries(ground);
    this.#finish(wasm.crowd_run(this.handle, true, seconds));
  }

  /** The same, for players that the game has updated itself, and then moved by their root motion. */
  evaluate(players: readonly Player[], ground?: Ground): void {
    this.#list(players, ground);
    beginQueries(ground);
    this.#finish(wasm.crowd_run(this.handle, false, 0));
  }

  #list(players: readonly Player[], ground: Ground | undefined): void {
    if (!Array.isArray(players)) throw unexpected(players, "an array of players");
    const first = wasm.crowd_handles(this.handle, players.length) >> 2;
    const words = heap().words;
    updates = (updates % 0x3fffffff) + 1;
    for (let index = 0; index < players.length; index++) {
      const player: unknown = players[index];
      if (!(player instanceof Player)) throw new TypeError(`character ${index} is not a player`);
      if (player.lastUpdate === updates) throw new Error(`character ${index} is in the list twice`);
      checkGround(ground, player.hasFeet);
      player.lastUpdate = updates;
      words[first + index] = player.handle;
    }
  }

  #finish(status: number): void {
    this.#follow();
    endQueries();
    check(status);
  }

  #follow(): void {
    const spans = room(6);
    wasm.crowd_palettes(this.handle, spans);
    this.#palettes.follow(spans, 0);
    this.#stretch.follow(spans, 1);
    this.#texels.follow(spans, 2);
  }

  /** All characters' palettes, one after another. */
  get palettes(): Float32Array {
    return this.viewOf(this.#palettes);
  }

  /** With dual quaternions, 3×4 matrices to skin with first. It is empty while no bone is scaled. */
  get stretch(): Float32Array {
    return this.viewOf(this.#stretch);
  }

  /** With `mat4`, the palettes padded to one or more whole rows of an RGBA float texture that is 1,024 wide. */
  get texels(): Float32Array {
    return this.viewOf(this.#texels);
  }

  /** Where a character's palette starts, in bones. */
  firstBone(character: number): number {
    return check(wasm.crowd_first_bone(this.handle, character));
  }

  /** Copies a character's morph weights. */
  morphWeights(character: number, out: Float32Array): Float32Array {
    const span = this.#looks(character, 0, out.length);
    const memory = heap().floats;
    for (let index = 0; index < out.length; index++) out[index] = memory[(span >> 2) + index];
    return out;
  }

  /** Copies a 1 for each of a character's meshes that is to be drawn, and a 0 for each other. */
  visibility(character: number, out: Uint8Array): Uint8Array {
    const span = this.#looks(character, 1, out.length);
    const memory = heap().bytes;
    for (let index = 0; index < out.length; index++) out[index] = memory[span + index];
    return out;
  }

  #looks(character: number, span: number, length: number): number {
    const spans = room(4);
    check(wasm.crowd_looks(this.handle, character, spans));
    const needed = wordAt(spans, span * 2 + 1);
    if (length !== needed) throw new RangeError(`the array has ${length} numbers, but needs ${needed}`);
    return wordAt(spans, span * 2);
  }

  /** Has a joint computed for an asset's characters, and gives its number. The crowd is empty until its next update. */
  addSocket(asset: Asset, joint: string): number {
    const socket = check(wasm.crowd_add_socket(this.handle, assetHandle(asset), name(joint)));
    this.#follow();
    return socket;
  }

  /** A socket's matrix in model space. */
  socket(character: number, socket: number): Float32Array;
  socket<T extends MatrixArray>(character: number, socket: number, out: T): T;
  socket(character: number, socket: number, out: MatrixArray = new Float32Array(16)): MatrixArray {
    const result = room(16);
    check(wasm.crowd_socket(this.handle, character, socket, result));
    return readMatrix(result, out);
  }
}
