/** Builds the package into dist/, and the viewer's demo character. Run it from the package's folder. */

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { declareExports } from "./declare.js";
import { makeDemo } from "./demo.js";
import { shrink } from "./shrink.js";
import { prepareToolchain } from "./toolchain.js";

const BUILT = "target/wasm32-unknown-unknown";

/** @param {string} program @param {string[]} parameters */
function run(program, ...parameters) {
  execFileSync(program, parameters, { stdio: "inherit" });
}

prepareToolchain();
run("cargo", "build-runtime", "--locked", "--target-dir=target");
run(
  "cargo",
  "build",
  "--locked",
  "--target-dir=target",
  "--release",
  "-p",
  "sinew-web-convert",
  "--lib",
  "--examples",
);

rmSync("dist", { recursive: true, force: true });
declareExports("runtime/src", "src/wasm/exports.ts");
run(process.execPath, "node_modules/typescript/bin/tsc", "-p", ".");
shrink(`${BUILT}/runtime/sinew_web.wasm`, "dist/wasm/sinew.wasm");
copyFileSync(`${BUILT}/release/sinew_web_convert.wasm`, "dist/convert/convert.wasm");
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../${licence}`, licence);
await makeDemo(`${BUILT}/release/examples/demo_takes.wasm`, "viewer/public/demo");
