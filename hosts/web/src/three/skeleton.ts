import { DataTexture, FloatType, RGBAFormat, Skeleton } from "three";

/** A skeleton with no bone objects, whose texture is uploaded straight from the runtime's memory. */
export class PaletteSkeleton extends Skeleton {
  readonly #floats: () => Float32Array;
  readonly #width: number;

  /** `floats` gives whole rows of so many texels. */
  constructor(floats: () => Float32Array, width: number) {
    super();
    this.#floats = floats;
    this.#width = width;
  }

  get palette(): Float32Array {
    return this.#floats();
  }

  /** After a new pose. */
  refresh(): void {
    const height = this.palette.length / (this.#width * 4);
    if (this.boneTexture?.image.height === height) this.boneTexture.needsUpdate = true;
    else this.dispose();
  }

  override update(): void {}

  override computeBoneTexture(): this {
    const height = this.palette.length / (this.#width * 4);
    this.boneTexture = new DataTexture(null, this.#width, height, RGBAFormat, FloatType);
    // A view that was kept would be detached if the memory grew before the upload.
    Object.defineProperty(this.boneTexture.image, "data", { get: this.#floats });
    this.boneTexture.needsUpdate = true;
    return this;
  }
}
