// Makes the runtime's WebAssembly smaller after linking. The input must still have its functions' names.

import { readFileSync, writeFileSync } from "node:fs";

import binaryen from "binaryen";

const HEADER_BYTES = 8;
const DATA_SECTION = 11;

/** The package's types declare this on a module, but it is on the package. */
const functions = /** @type {Pick<binaryen.Module, "Function">} */ (/** @type {unknown} */ (binaryen))
  .Function;

/** The functions through which Rust panics or aborts, by their mangled names. None of them returns. */
const PANICS = [
  /^_ZN4core9panicking/,
  /^_ZN3std9panicking11begin_panic17h/,
  /^_ZN4core(6option|6result)13(unwrap|expect)_failed/,
  /^_ZN4core.*(slice_index_fail|slice_error_fail|len_mismatch_fail|do_panic|panic_already_)/,
  /^_ZN5alloc.*(handle_alloc_error|12handle_error|capacity_overflow|assert_failed)/,
];

/** What Rust's standard library and our flags use. Any other feature could shut out a browser. */
const FEATURES =
  binaryen.Features.SIMD128 |
  binaryen.Features.BulkMemory |
  binaryen.Features.BulkMemoryOpt |
  binaryen.Features.CallIndirectOverlong |
  binaryen.Features.SignExt |
  binaryen.Features.NontrappingFPToInt |
  binaryen.Features.MutableGlobals;

/**
 * A panic in the output is a `WebAssembly.RuntimeError` with no message of ours.
 * @param {string} inputPath
 * @param {string} outputPath
 */
export function shrink(inputPath, outputPath) {
  const bytes = readFileSync(inputPath);
  eraseLocations(bytes);
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  trapOnPanics(module);
  optimize(module);
  if (!module.validate()) throw new Error(`${inputPath} is not valid after shrinking`);
  writeFileSync(outputPath, module.emitBinary());
  module.dispose();
}

/** @param {binaryen.Module} module */
function optimize(module) {
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  binaryen.setDebugInfo(false);
  binaryen.setZeroFilledMemory(true);
  // The lowest kilobyte is the far end of the stack, which nothing reaches short of an overflow.
  binaryen.setLowMemoryUnused(true);
  // Huge functions compress worse. Sorting by name puts like functions within gzip's window.
  binaryen.setOneCallerInlineMaxSize(30);
  module.optimize();
  module.runPasses(["reorder-functions-by-name", "strip-producers", "strip-target-features"]);
}

/**
 * Every check stays, but one that fails traps, so the code that builds its message is dead.
 * @param {binaryen.Module} module
 */
function trapOnPanics(module) {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    const { name } = binaryen.getFunctionInfo(func);
    if (!PANICS.some((pattern) => pattern.test(name))) continue;
    functions.setBody(func, module.unreachable());
  }
}

/**
 * Zeroes the source locations, which only panics read. Each is a path's address and length, a line and a column.
 * @param {Buffer} bytes
 */
function eraseLocations(bytes) {
  const { address, constants } = findConstants(bytes);
  const original = Buffer.from(constants);
  for (let at = 0; at + 16 <= original.length; at += 4) {
    const path = original.readUInt32LE(at) - address;
    const end = path + original.readUInt32LE(at + 4);
    if (path < 0 || end >= original.length) continue;
    if (!/^[^\0]+\.rs\0$/.test(original.toString("latin1", path, end + 1))) continue;
    constants.fill(0, at, at + 16).fill(0, path, end);
  }
}

/**
 * A view of the first data segment, where the linker puts all that is read-only, and its address in memory.
 * @param {Buffer} bytes
 */
function findConstants(bytes) {
  let at = HEADER_BYTES;
  const readNumber = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(at++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  };
  while (readNumber() !== DATA_SECTION) {
    const length = readNumber();
    at += length;
  }
  // The section's length and count, then the segment's kind, `i32.const`, address, `end` and length.
  const [, , , , address = 0, , length = 0] = Array.from({ length: 7 }, readNumber);
  return { address, constants: bytes.subarray(at, at + length) };
}
