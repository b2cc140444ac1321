import { BufferAttribute, BufferGeometry } from "three";
import type { MeshData, MorphTargetData } from "../model.js";

export function buildGeometry(mesh: MeshData): BufferGeometry {
  const geometry = new BufferGeometry();
  const set = (name: string, values: Float32Array | Uint16Array, size: number): void => {
    if (values.length > 0) geometry.setAttribute(name, new BufferAttribute(values, size));
  };
  geometry.name = mesh.name;
  geometry.setIndex(new BufferAttribute(mesh.indices, 1));
  set("position", mesh.positions, 3);
  set("normal", mesh.normals, 3);
  set("tangent", mesh.tangents, 4);
  set("uv", mesh.uvs[0], 2);
  set("uv1", mesh.uvs[1], 2);
  set("color", mesh.colors, 4);
  const { bones, weights } = mesh.influences === 4 ? mesh : heaviestFour(mesh);
  set("skinIndex", bones, 4);
  set("skinWeight", weights, 4);

  if (mesh.targets.length > 0) {
    geometry.morphTargetsRelative = true;
    geometry.morphAttributes.position = mesh.targets.map((target) => spread(mesh, target, target.positions));
  }
  if (mesh.normals.length > 0 && mesh.targets.some((target) => target.normals.length > 0)) {
    geometry.morphAttributes.normal = mesh.targets.map((target) => spread(mesh, target, target.normals));
  }
  return geometry;
}

/** The shaders of three.js take no more. */
function heaviestFour(mesh: MeshData): Pick<MeshData, "bones" | "weights"> {
  const isKept = (_: number, index: number): boolean => index % 8 < 4;
  const weights = mesh.weights.filter(isKept);
  for (let first = 0; first < weights.length; first += 4) {
    const sum = weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3];
    for (let slot = 0; slot < 4; slot++) weights[first + slot] /= sum;
  }
  return { bones: mesh.bones.filter(isKept), weights };
}

/** A target lists only the vertices that it moves. */
function spread(mesh: MeshData, target: MorphTargetData, offsets: Float32Array): BufferAttribute {
  const all = new Float32Array(mesh.positions.length);
  for (let index = 0; index < offsets.length; index++) {
    all[target.vertices[Math.floor(index / 3)] * 3 + (index % 3)] = offsets[index];
  }
  return new BufferAttribute(all, 3);
}
