import * as THREE from "three";
import type { MaterialData, MeshData, ModelData, TextureData, TextureUse } from "../model.js";

const WRAPPING = {
  repeat: THREE.RepeatWrapping,
  mirror: THREE.MirroredRepeatWrapping,
  clamp: THREE.ClampToEdgeWrapping,
};

async function decode({ name, bytes }: TextureData): Promise<THREE.Texture> {
  if (/\.tga$/i.test(name)) {
    const { TGALoader } = await import("three/addons/loaders/TGALoader.js");
    const { data, width, height } = new TGALoader().parse(bytes.buffer);
    return new THREE.DataTexture(data as Uint8Array, width, height);
  }
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  return new THREE.Texture(await createImageBitmap(new Blob([bytes]), options));
}

/** Makes a model's materials as `GLTFLoader` would. */
export class Materials {
  readonly warnings: string[] = [];
  readonly owned: (THREE.Material | THREE.Texture)[] = [];
  readonly #data: ModelData;
  readonly #made = new Map<string, THREE.Material>();
  #images: (THREE.Texture | null)[] = [];

  private constructor(data: ModelData) {
    this.#data = data;
  }

  static async decode(data: ModelData): Promise<Materials> {
    const materials = new Materials(data);
    const leaveOut = ({ name }: TextureData): null => {
      materials.warnings.push(
        `texture "${name}" cannot be decoded here, and is left out; save it as PNG or JPEG`,
      );
      return null;
    };
    materials.#images = await Promise.all(
      data.textures.map((image) => decode(image).catch(() => leaveOut(image))),
    );
    return materials;
  }

  /** Meshes share one, unless their attributes differ. */
  for(mesh: MeshData): THREE.Material {
    const traits = [mesh.colors, mesh.normals, mesh.tangents].map((values) => values.length > 0);
    const key = [mesh.material, mesh.corners, ...traits].join();
    let material = this.#made.get(key);
    if (material === undefined) {
      material = this.#make(mesh, mesh.material === null ? undefined : this.#data.materials[mesh.material]);
      this.#made.set(key, material);
      this.owned.push(material);
    }
    return material;
  }

  #make(mesh: MeshData, data: MaterialData | undefined): THREE.Material {
    const [red, green, blue, opacity] = data?.baseColor ?? [0.8, 0.8, 0.8, 1];
    const color = new THREE.Color().setRGB(red, green, blue, THREE.LinearSRGBColorSpace);
    const common = { name: data?.name ?? "", color, vertexColors: mesh.colors.length > 0 };
    if (mesh.corners === 1) return new THREE.PointsMaterial({ ...common, sizeAttenuation: false });
    if (mesh.corners === 2) return new THREE.LineBasicMaterial(common);

    const material = new THREE.MeshStandardMaterial({ ...common, flatShading: mesh.normals.length === 0 });
    if (data === undefined) return material;
    material.opacity = opacity;
    material.metalness = data.metallic;
    material.roughness = data.roughness;
    material.emissive.setRGB(...data.emissive, THREE.LinearSRGBColorSpace);
    material.side = data.isDoubleSided ? THREE.DoubleSide : THREE.FrontSide;
    material.transparent = data.alpha === "blend";
    material.depthWrite = !material.transparent;
    material.alphaTest = data.alphaCutoff;
    material.map = this.#texture(data.baseColorTexture, THREE.SRGBColorSpace);
    material.emissiveMap = this.#texture(data.emissiveTexture, THREE.SRGBColorSpace);
    material.normalMap = this.#texture(data.normalTexture, THREE.NoColorSpace);
    material.aoMap = this.#texture(data.occlusionTexture, THREE.NoColorSpace);
    material.roughnessMap = this.#texture(data.metallicRoughnessTexture, THREE.NoColorSpace);
    material.metalnessMap = material.roughnessMap;
    // Tangents that the shader derives have the other handedness than glTF's.
    if (mesh.tangents.length === 0) material.normalScale.y = -1;
    return material;
  }

  #texture(use: TextureUse | null, colorSpace: THREE.ColorSpace): THREE.Texture | null {
    const texture = use && this.#images[use.texture]?.clone();
    if (!texture) return null;
    texture.name = this.#data.textures[use.texture].name;
    texture.colorSpace = colorSpace;
    texture.flipY = false;
    texture.channel = use.uvSet;
    texture.wrapS = WRAPPING[use.tiling[0]];
    texture.wrapT = WRAPPING[use.tiling[1]];
    texture.generateMipmaps = true;
    texture.magFilter = use.isNearest ? THREE.NearestFilter : THREE.LinearFilter;
    texture.minFilter = use.isNearest ? THREE.NearestMipmapLinearFilter : THREE.LinearMipmapLinearFilter;
    this.owned.push(texture);
    return texture;
  }
}
