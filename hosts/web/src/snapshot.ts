import { unexpected } from "./checks.js";
import { check, offer, wasm } from "./wasm/instance.js";
import { reply } from "./wasm/reply.js";
import { Resource } from "./wasm/resource.js";

/** A character's state, with the same bytes as in Rust and C. Use one again and again for a rollback with no garbage. */
export class Snapshot extends Resource {
  /** An empty one, or one of stored bytes. */
  constructor(bytes: Uint8Array = new Uint8Array()) {
    if (!wasm) throw new Error("Sinew has not started yet; await init() or Asset.load() first");
    if (!(bytes instanceof Uint8Array)) throw unexpected(bytes, "a Uint8Array");
    super(check(wasm.snapshot_new(offer(bytes))), wasm.snapshot_free);
  }

  /** @internal */
  protected get kind(): string {
    return "snapshot";
  }

  /** A copy, to store or to send. */
  toBytes(): Uint8Array {
    wasm.snapshot_bytes(this.handle);
    return reply();
  }
}
