import { type Asset, assetHandle } from "./asset.js";
import type { Description } from "./description.js";
import { Frame, type PaletteFormat } from "./frame.js";
import { checkGround, type Ground } from "./ground.js";
import { Solver, type SolverOptions } from "./ik.js";
import { addLayer, Layer, type LayerOptions, type PlayOptions } from "./layer.js";
import { type Paths, readPaths, steer, type SteerOptions } from "./locomotion.js";
import { checkOptions, NO_OPTIONS } from "./checks.js";
import { Pool } from "./pool.js";
import { Ragdoll } from "./ragdoll.js";
import { Snapshot } from "./snapshot.js";
import type { MatrixLike, QuaternionLike, Vector, VectorLike } from "./values.js";
import { check, wasm } from "./wasm/instance.js";
import { name, textOf } from "./wasm/names.js";
import { handleOf, Resource } from "./wasm/resource.js";
import * as scratch from "./wasm/scratch.js";

export interface PlayerOptions {
  /** `mat4` by default. */
  palette?: PaletteFormat;
  /** Puts a humanoid's feet on the ground. `step`, `hold` and `tilt` are as in Rust's `Footing`. */
  feet?: boolean | { step?: number; hold?: number; tilt?: number };
  /** Has the legs step at the velocity that `setVelocity` gives. */
  strideWarp?: boolean;
  ragdoll?: boolean;
}

/** What happened in an update. */
export interface PlayerEvent {
  kind: "change" | "loop" | "end" | "marker" | "rangeBegin" | "rangeEnd";
  /** The marker's or the range's. */
  name: string;
  clip: string;
  layer: string;
  /** The clip's, at that instant. */
  weight: number;
}

/** How far a character went in an update, in its own space. It then turned by `yaw` about Y. */
export interface RootMotion extends Vector {
  yaw: number;
}

/** How much pose work a character is worth. Its clocks, events and root motion are the same at any detail. */
export interface Detail {
  /** One pose for so many updates. At 0 the last pose stays. */
  every?: number;
  /** Spreads characters over the frames: give each its index. */
  turn?: number;
  /** Whether solvers, feet and springs run. */
  ik?: boolean;
  /** Whether fingers, toes and the face move. */
  smallJoints?: boolean;
}

const PLAYER_OPTIONS = ["palette", "feet", "strideWarp", "ragdoll"];
const PALETTES = ["mat4", "mat3x4", "dualQuat"];
const DETAIL_OPTIONS = ["every", "turn", "ik", "smallJoints"];

/** Plays clips on one character. Its own commands act on its base layer. */
export class Player extends Resource {
  /** That of its asset. */
  readonly info: Description;
  /** @internal Whether anything of it feels where it is in the world. */
  readonly needsPlace: boolean;
  /** @internal */
  readonly hasFeet: boolean;
  /** @internal The last crowd update that it was in. */
  lastUpdate = 0;
  readonly #layers = [new Layer(this, 0)];
  readonly #format: PaletteFormat;
  readonly #ragdoll: Ragdoll | undefined;
  #frame: Frame | undefined;
  #events: Pool<PlayerEvent> | undefined;
  #rootMotion: RootMotion | undefined;

  constructor(asset: Asset, options?: PlayerOptions);
  /** @internal */
  constructor(asset: Asset, options: PlayerOptions, isController: boolean, machine: number);
  constructor(asset: Asset, options: PlayerOptions = NO_OPTIONS, isController = false, machine = 0) {
    const shared = assetHandle(asset);
    checkOptions(options, PLAYER_OPTIONS);
    super(check(wasm.character_new(shared, isController, machine)), wasm.character_free);
    this.info = asset.info;
    this.#format = options.palette ?? "mat4";
    if (!PALETTES.includes(this.#format)) {
      throw new TypeError(`the palette is "${this.#format}", but must be one of ${PALETTES.join(", ")}`);
    }
    this.needsPlace =
      asset.info.springs > 0 || Boolean(options.feet || options.strideWarp || options.ragdoll);
    this.hasFeet = Boolean(options.feet);
    // Stages run in the order in which they are added.
    if (options.strideWarp) check(wasm.stride_add(this.handle));
    if (options.feet) this.#addFeet(options.feet === true ? {} : options.feet);
    this.#ragdoll = options.ragdoll ? new Ragdoll(this) : undefined;
  }

  #addFeet(footing: { step?: number; hold?: number; tilt?: number }): void {
    checkOptions(footing, ["step", "hold", "tilt"]);
    const [step, hold, tilt] = [footing.step, footing.hold, footing.tilt].map(scratch.maybeNumber);
    check(wasm.feet_add(this.handle, step, hold, tilt));
  }

  /** @internal */
  protected get kind(): string {
    return "player";
  }

  override dispose(): void {
    super.dispose();
    this.#frame?.dispose();
  }

  /** Lets time pass: clocks, fades, events and root motion. */
  update(seconds: number): void {
    check(wasm.character_update(this.handle, seconds));
  }

  /** Computes the pose, and steps springs and feet. Only feet need the ground. */
  evaluate(ground?: Ground): Frame {
    checkGround(ground, this.hasFeet);
    this.#frame ??= new Frame(this.handle, this.#format);
    this.#frame.evaluate(this.handle, ground);
    return this.#frame;
  }

  /** The pose that `evaluate` last gave. A crowd keeps none for it. */
  get frame(): Frame {
    if (this.#frame === undefined) throw new Error("the player has no pose yet; evaluate it first");
    return this.#frame;
  }

  /** Fades to a clip from its start. */
  play(clip: string, options?: PlayOptions): void {
    this.#layers[0].play(clip, options);
  }

  /** The same, unless it plays already. */
  change(clip: string, options?: PlayOptions): void {
    this.#layers[0].change(clip, options);
  }

  /** Plays a clip when the one before it ends or loops. */
  queue(clip: string, options?: PlayOptions): void {
    this.#layers[0].queue(clip, options);
  }

  /** Plays matched motion, which `steer` guides. */
  playMatching(database?: string): void {
    this.#layers[0].playMatching(database);
  }

  seek(seconds: number): void {
    this.#layers[0].seek(seconds);
  }

  get clip(): string | null {
    return this.#layers[0].clip;
  }

  get time(): number {
    return this.#layers[0].time;
  }

  get isFinished(): boolean {
    return this.#layers[0].isFinished;
  }

  /** For all layers and fades. A negative one runs clips backwards. */
  get speed(): number {
    return wasm.character_speed(this.handle);
  }

  set speed(speed: number) {
    check(wasm.character_set_speed(this.handle, speed));
  }

  get paused(): boolean {
    return wasm.character_is_paused(this.handle) !== 0;
  }

  set paused(paused: boolean) {
    wasm.character_set_paused(this.handle, Boolean(paused));
  }

  /** A layer by its name, or the base layer. */
  layer(layer?: string): Layer {
    const index = layer === undefined ? 0 : check(wasm.layer_find(this.handle, name(layer)));
    return (this.#layers[index] ??= new Layer(this, index));
  }

  /** Puts a layer over the others. */
  addLayer(layer: string, options: LayerOptions = NO_OPTIONS): Layer {
    const index = addLayer(this.handle, layer, options);
    return (this.#layers[index] = new Layer(this, index));
  }

  addIk(options: SolverOptions): Solver {
    return new Solver(this, options);
  }

  /** The last update's, in order. The objects are used again, so copy any that you keep. */
  get events(): readonly Readonly<PlayerEvent>[] {
    this.#events ??= new Pool<PlayerEvent>(() => ({
      kind: "end",
      name: "",
      clip: "",
      layer: "",
      weight: 0.5,
    }));
    const events = this.#events.take(wasm.character_event_count(this.handle));
    for (let index = 0; index < events.length; index++) {
      const result = scratch.room(5);
      wasm.character_event(this.handle, index, result);
      const event = events[index];
      event.kind = textOf(scratch.wordAt(result, 0)) as PlayerEvent["kind"];
      event.name = textOf(scratch.wordAt(result, 1));
      event.clip = textOf(scratch.wordAt(result, 2));
      event.layer = textOf(scratch.wordAt(result, 3));
      event.weight = scratch.floatAt(result, 4);
    }
    return events;
  }

  /** The last update's, or `null` if it neither went nor turned. The object is used again. */
  get rootMotion(): Readonly<RootMotion> | null {
    const result = scratch.room(4);
    if (wasm.character_root_motion(this.handle, result) === 0) return null;
    this.#rootMotion ??= { x: 0.5, y: 0.5, z: 0.5, yaw: 0.5 };
    return scratch.readMotion(result, this.#rootMotion);
  }

  /** The blended value of one of the clips' float channels. */
  curve(curve: string): number {
    const result = scratch.room(1);
    check(wasm.character_curve(this.handle, name(curve), result));
    return scratch.floatAt(result);
  }

  setDetail(detail: Detail): void {
    checkOptions(detail, DETAIL_OPTIONS);
    const { every = 1, turn = 0, ik = true, smallJoints = true } = detail;
    if (!Number.isInteger(every) || every < 0) throw new RangeError(`every is ${every}, but must be a count`);
    wasm.character_set_detail(this.handle, every, turn, Boolean(ik), Boolean(smallJoints));
  }

  /** In parent space, until `null` clears it. */
  overrideTranslation(joint: string, translation: VectorLike | null): void {
    check(wasm.override_translation(this.handle, name(joint), scratch.maybeVector(translation)));
  }

  overrideRotation(joint: string, rotation: QuaternionLike | null): void {
    check(wasm.override_rotation(this.handle, name(joint), scratch.maybeQuaternion(rotation)));
  }

  overrideScale(joint: string, scale: VectorLike | null): void {
    check(wasm.override_scale(this.handle, name(joint), scratch.maybeVector(scale)));
  }

  /** Turns a joint further, about its parent's axes. */
  addRotation(joint: string, rotation: QuaternionLike | null): void {
    check(wasm.add_rotation(this.handle, name(joint), scratch.maybeQuaternion(rotation)));
  }

  clearOverrides(): void {
    wasm.clear_overrides(this.handle);
  }

  /** Says where it is in the world, for its springs, feet and ragdoll. */
  setPlace(place: MatrixLike): void {
    check(wasm.character_set_place(this.handle, scratch.matrix(place)));
  }

  /** Stops the whip after a short teleport. */
  resetSprings(): void {
    wasm.character_reset_springs(this.handle);
  }

  /** `null` leaves it to the clips again. */
  setExpression(expression: string, weight: number | null): void {
    check(wasm.character_set_expression(this.handle, name(expression), scratch.maybeNumber(weight)));
  }

  /** Turns the eyes to a point in model space. */
  setGaze(target: VectorLike | null): void {
    check(wasm.character_set_gaze(this.handle, scratch.maybeVector(target)));
  }

  /** In the air, feet leave the ground alone. */
  setAirborne(airborne: boolean): void {
    check(wasm.feet_set_airborne(this.handle, Boolean(airborne)));
  }

  /** The velocity in the world that a stride warp steps at. */
  setVelocity(velocity: VectorLike | null): void {
    check(wasm.stride_set_velocity(this.handle, scratch.maybeVector(velocity)));
  }

  /** Tells matched motion to go at a velocity in the world. It holds until it is given again. */
  steer(place: MatrixLike, velocity: VectorLike, options: SteerOptions = NO_OPTIONS): void {
    steer(this.handle, place, velocity, options);
  }

  /** For drawing what matching does, or `null` if it does not match. */
  readPaths(): Paths | null {
    return readPaths(this.handle);
  }

  /** Bends root motion within a marker range, to arrive at a position in the world. */
  warpTo(range: string, place: MatrixLike, position: VectorLike, facing?: VectorLike): void {
    const way = scratch.maybeVector(facing);
    check(
      wasm.character_warp_to(this.handle, name(range), scratch.matrix(place), scratch.vector(position), way),
    );
  }

  clearWarps(): void {
    wasm.character_clear_warps(this.handle);
  }

  get isWarping(): boolean {
    return wasm.character_is_warping(this.handle) !== 0;
  }

  get ragdoll(): Ragdoll {
    if (this.#ragdoll === undefined) throw new Error("it has no ragdoll; make it with { ragdoll: true }");
    return this.#ragdoll;
  }

  /** Records all that it needs to go on bit for bit. */
  snapshot(into: Snapshot = new Snapshot()): Snapshot {
    wasm.character_save(this.handle, handleOf(into, Snapshot, "a Snapshot"));
    return into;
  }

  /** The snapshot is of a character with the same options, layers and solvers. */
  restore(snapshot: Snapshot): void {
    check(wasm.character_restore(this.handle, handleOf(snapshot, Snapshot, "a Snapshot")));
  }
}
