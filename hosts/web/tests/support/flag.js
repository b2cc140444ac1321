import { crc32, deflateSync } from "node:zlib";

/** Red and green at the top, blue and white below. */
function png() {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const [length, sum] = [data.length, crc32(body)].map((value) =>
      Buffer.from(new Uint32Array([value]).buffer).reverse(),
    );
    return Buffer.concat([length, body, sum]);
  };
  const header = Buffer.from([0, 0, 0, 2, 0, 0, 0, 2, 8, 2, 0, 0, 0]);
  const rows = deflateSync(Buffer.from([0, 200, 40, 40, 40, 200, 40, 0, 40, 40, 200, 255, 255, 255]));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", rows),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A glTF of a textured square below two nodes with no names, which a clip turns while a morph pulls out its corner. */
export function flag() {
  const json = { asset: { version: "2.0" }, buffers: [], bufferViews: [], accessors: [] };
  const floats = (type, values, bounds = {}) => {
    const bytes = Buffer.from(new Float32Array(values.flat()).buffer);
    const buffer =
      json.buffers.push({
        uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`,
        byteLength: bytes.length,
      }) - 1;
    json.bufferViews.push({ buffer, byteLength: bytes.length });
    return (
      json.accessors.push({
        bufferView: buffer,
        componentType: 5126,
        count: values.length,
        type,
        ...bounds,
      }) - 1
    );
  };
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 0],
    [1, 1],
    [0, 1],
  ];
  const attributes = {
    POSITION: floats(
      "VEC3",
      corners.map(([x, y]) => [x, y, 0]),
      { min: [0, 0, 0], max: [1, 1, 0] },
    ),
    NORMAL: floats(
      "VEC3",
      corners.map(() => [0, 0, 1]),
    ),
    TEXCOORD_0: floats(
      "VEC2",
      corners.map(([x, y]) => [x, 1 - y]),
    ),
  };
  const targets = [
    {
      POSITION: floats(
        "VEC3",
        corners.map(([x, y]) => [x * y, 0, 0]),
        { min: [0, 0, 0], max: [1, 0, 0] },
      ),
    },
  ];
  const input = floats("SCALAR", [0, 1], { min: [0], max: [1] });
  const samplers = [
    floats("VEC4", [
      [0, 0, 0, 1],
      [0, 0, 0.6, 0.8],
    ]),
    floats("SCALAR", [0, 1]),
  ].map((output) => ({ input, output }));
  const channels = [
    { node: 1, path: "rotation" },
    { node: 2, path: "weights" },
  ].map((target, sampler) => ({ target, sampler }));
  return JSON.stringify({
    ...json,
    scenes: [{ nodes: [0] }],
    nodes: [
      { children: [1], scale: [2, 2, 2] },
      { children: [2] },
      { name: "Cloth 1.a", mesh: 0, translation: [0.1, 0, 0] },
    ],
    meshes: [{ primitives: [{ attributes, targets, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ uri: `data:image/png;base64,${png().toString("base64")}` }],
    animations: [{ name: "Wave", samplers, channels }],
  });
}
