/** What a renderer uploads once, in glTF's conventions. An array that a mesh lacks is empty. */

export interface ModelData {
  meshes: MeshData[];
  materials: MaterialData[];
  textures: TextureData[];
}

export interface MeshData {
  name: string;
  material: number | null;
  isVisibleAtRest: boolean;
  /** 3 for triangles, 2 for lines and 1 for points. */
  corners: number;
  indices: Uint32Array;
  positions: Float32Array;
  normals: Float32Array;
  /** Four numbers for each vertex. */
  tangents: Float32Array;
  uvs: [Float32Array, Float32Array];
  /** Linear RGBA. */
  colors: Float32Array;
  /** How many `bones` and `weights` each vertex has, heaviest first. */
  influences: 4 | 8;
  bones: Uint16Array;
  weights: Float32Array;
  targets: MorphTargetData[];
}

/** What a morph adds to some vertices. */
export interface MorphTargetData {
  /** An index into the morph weights. */
  morph: number;
  vertices: Uint32Array;
  positions: Float32Array;
  normals: Float32Array;
}

export interface MaterialData {
  name: string;
  baseColor: [number, number, number, number];
  metallic: number;
  roughness: number;
  emissive: [number, number, number];
  alpha: "opaque" | "mask" | "blend";
  alphaCutoff: number;
  isDoubleSided: boolean;
  baseColorTexture: TextureUse | null;
  normalTexture: TextureUse | null;
  metallicRoughnessTexture: TextureUse | null;
  emissiveTexture: TextureUse | null;
  occlusionTexture: TextureUse | null;
}

export type Tiling = "repeat" | "mirror" | "clamp";

export interface TextureUse {
  texture: number;
  uvSet: number;
  tiling: [Tiling, Tiling];
  isNearest: boolean;
}

/** An image file. */
export interface TextureData {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}
