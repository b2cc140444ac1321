import { Object3D } from "three";
import type { Frame } from "../frame.js";
import { checkGround, type Ground } from "../ground.js";
import { Actor } from "./actor.js";

/** An actor that is in no crowd, and so poses itself. */
export abstract class LoneActor extends Actor {
  /** Lets time pass, and poses it. Only feet need the ground. */
  update(seconds: number, ground?: Ground): void {
    // A timer's first step may be below 0, since a frame's timestamp is from before the timer was made.
    if (seconds < 0) return this.update(0, ground);
    checkGround(ground, this.player.hasFeet);
    this.player.update(seconds);
    this.move();
    this.show(this.player.evaluate(ground));
    for (let index = 0; index < this.sockets.length; index++) this.placeSocket(this.sockets[index]);
  }

  /** @internal */
  protected abstract show(frame: Frame): void;

  /** @internal */
  protected placeSocket(socket: Object3D): void {
    this.player.frame.joint(socket.name, socket.matrix.elements);
    socket.matrixWorldNeedsUpdate = true;
  }

  /** @internal Gives a new actor this one's place, and copies of the children beyond those that it `has` of its own. */
  protected finishClone<T extends LoneActor>(other: T, has: readonly Object3D[]): T {
    Object3D.prototype.copy.call(other, this, false);
    other.followsRootMotion = this.followsRootMotion;
    for (const child of this.children.filter((child) => !has.includes(child))) {
      if (this.sockets.includes(child)) other.socket(child.name).copy(child);
      else other.add(child.clone());
    }
    return other;
  }
}
