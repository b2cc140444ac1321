import * as THREE from "three";

const GRID = {
  vertexShader: `
    varying vec2 onDisc;
    varying vec2 inWorld;
    void main() {
      vec4 world = modelMatrix * vec4(position, 1.0);
      onDisc = position.xz;
      inWorld = world.xz;
      gl_Position = projectionMatrix * viewMatrix * world;
    }`,
  fragmentShader: `
    uniform float spacing;
    varying vec2 onDisc;
    varying vec2 inWorld;
    void main() {
      vec2 cell = inWorld / spacing;
      vec2 pixels = abs(fract(cell - 0.5) - 0.5) / fwidth(cell);
      float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
      float fade = 1.0 - smoothstep(0.1, 1.0, length(onDisc));
      gl_FragColor = vec4(0.62, 0.68, 0.82, fade * (0.09 + 0.22 * line));
    }`,
};

/** A grid that fades out around the character, and takes its shadow. */
export class Floor extends THREE.Group {
  readonly #spacing = { value: 1 };

  constructor() {
    super();
    const disc = new THREE.CircleGeometry(1, 32).rotateX(-Math.PI / 2);
    const look = { transparent: true, depthWrite: false };
    const grid = new THREE.Mesh(
      disc,
      new THREE.ShaderMaterial({ ...GRID, ...look, uniforms: { spacing: this.#spacing } }),
    );
    const shadow = new THREE.Mesh(disc, new THREE.ShadowMaterial({ ...look, opacity: 0.4 }));
    shadow.receiveShadow = true;
    grid.renderOrder = -2;
    shadow.renderOrder = -1;
    this.add(grid, shadow);
  }

  /** For a person, a square is half a metre. */
  fit(size: number): void {
    this.scale.setScalar(size * 2.4);
    this.#spacing.value = 0.5 * 10 ** Math.round(Math.log10(size / 1.8));
  }

  centre(point: THREE.Vector3): void {
    this.position.set(point.x, 0, point.z);
  }
}
