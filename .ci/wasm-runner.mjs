// Runs a bare WebAssembly program: its `main` returns the exit status, and a panic traps.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const status = instance.exports.main(0, 0);
console.log(status === 0 ? "wasm32: the stored hash holds" : "wasm32: the hash differs");
process.exit(status);
