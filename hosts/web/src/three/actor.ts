import { Object3D, Quaternion, Vector3 } from "three";
import type { Asset } from "../asset.js";
import { Controller } from "../controller.js";
import type { SteerOptions } from "../locomotion.js";
import { Player, type PlayerOptions } from "../player.js";
import type { VectorLike } from "../values.js";

export interface ActorOptions extends Omit<PlayerOptions, "palette"> {
  /** Has a controller drive it: the asset's first, or the one of this name. */
  controller?: boolean | string;
}

const travel = new Vector3();
const turn = new Quaternion();
/** A number that is passed to a function may become garbage, and one in an array does not. */
const turnParts = new Float64Array(4);

/** An object with a player. It tells the player where it is, and is moved by its root motion. */
export abstract class Actor extends Object3D {
  readonly player: Player;
  /** If not, the game reads `player.rootMotion` and moves it. */
  followsRootMotion = true;
  /** @internal Each is named for its joint. */
  readonly sockets: Object3D[] = [];

  /** @internal */
  protected constructor(asset: Asset, { controller = false, ...options }: ActorOptions) {
    super();
    const name = typeof controller === "string" ? controller : undefined;
    this.player =
      controller === false ? new Player(asset, options) : new Controller(asset, { ...options, name });
  }

  /** The player, if a controller drives it. */
  get controller(): Controller {
    if (this.player instanceof Controller) return this.player;
    throw new Error("this character has no controller; make it with { controller: true }");
  }

  /** An object that follows a joint, a role such as `head`, or `leftGrip` or `rightGrip`. Add props to it. */
  socket(joint: string): Object3D {
    for (const socket of this.sockets) if (socket.name === joint) return socket;
    const socket = new Object3D();
    socket.name = joint;
    socket.matrixAutoUpdate = false;
    this.placeSocket(socket);
    this.sockets.push(socket);
    this.add(socket);
    return socket;
  }

  /** @internal Throws if there is no such joint. */
  protected abstract placeSocket(socket: Object3D): void;

  /** Tells matched motion to go at a velocity in the world. */
  steer(velocity: VectorLike, options?: SteerOptions): void {
    this.updateWorldMatrix(true, false);
    this.player.steer(this.matrixWorld, velocity, options);
  }

  /** @internal Between the player's update and its pose. */
  move(): void {
    const motion = this.followsRootMotion ? this.player.rootMotion : null;
    if (motion !== null) {
      this.position.add(travel.copy(motion).multiply(this.scale).applyQuaternion(this.quaternion));
      turnParts[1] = Math.sin(motion.yaw / 2);
      turnParts[3] = Math.cos(motion.yaw / 2);
      this.quaternion.multiply(turn.fromArray(turnParts));
    }
    this.sendPlace();
  }

  /** @internal */
  sendPlace(): void {
    if (!this.player.needsPlace) return;
    this.updateWorldMatrix(true, false);
    this.player.setPlace(this.matrixWorld);
  }

  /** Hides it, and frees what is its own. Its model stays. */
  override dispose(): void {
    this.player.dispose();
    this.visible = false;
    super.dispose();
  }
}
