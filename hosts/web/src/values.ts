/** The shapes in which vectors, rotations and matrices are taken. Those of three.js and of gl-matrix fit. */

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Quaternion extends Vector {
  w: number;
}

export type VectorLike = Readonly<Vector> | ArrayLike<number>;
export type QuaternionLike = Readonly<Quaternion> | ArrayLike<number>;
/** 16 numbers, by columns. */
export type MatrixLike = ArrayLike<number> | { readonly elements: ArrayLike<number> };
/** Room for 16 numbers. */
export type MatrixArray = number[] | Float32Array | Float64Array;
