/** Finds what builds WebAssembly here, and fetches what is missing. */

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const RUST = "1.93.1";

/** @param {string} program @param {string[]} parameters */
function output(program, ...parameters) {
  const { status, stdout } = spawnSync(program, parameters, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

function hasRust() {
  return existsSync(output("rustc", "--print", "target-libdir", "--target", TARGET));
}

function hasClang() {
  return output("clang", "--print-targets").includes("wasm32");
}

/** Installs packages of conda-forge into the build folder, if there is a micromamba. @param {string} name @param {string[]} packages */
function borrow(name, packages) {
  const prefix = resolve("target/tools", name);
  if (!existsSync(`${prefix}/bin/${name}`) && output("micromamba", "--version")) {
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages], {
      stdio: "inherit",
    });
  }
  process.env.PATH = `${prefix}/bin${delimiter}${process.env.PATH}`;
}

export function prepareToolchain() {
  if (!hasRust()) output("rustup", "target", "add", TARGET);
  if (!hasRust()) borrow("rustc", [`rust=${RUST}`, `rust-std-${TARGET}=${RUST}`]);
  if (!hasRust()) throw new Error(`Rust cannot build for ${TARGET}. Install rustup, or micromamba.`);
  if (!hasClang()) borrow("clang", ["clang=19", "llvm-tools=19"]);
  if (!hasClang())
    throw new Error("The FBX reader needs a clang that builds for wasm32. Install LLVM's, or micromamba.");
}
