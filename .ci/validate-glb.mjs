// Runs Khronos's glTF validator on .glb files, and exits with 1 if it finds an error in any.
// usage: NODE_PATH=FOLDER/node_modules node .ci/validate-glb.mjs FILE.glb...

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("usage: node validate-glb.mjs FILE.glb...");
  process.exit(2);
}

let validator;
try {
  // Unlike `import`, `require` looks in NODE_PATH.
  validator = createRequire(import.meta.url)("gltf-validator");
} catch {
  console.error("run `npm install gltf-validator` and set NODE_PATH to its node_modules folder");
  process.exit(1);
}

async function errorsIn(path) {
  try {
    const bytes = new Uint8Array(await readFile(path));
    const { issues } = await validator.validateBytes(bytes, { format: "glb", maxIssues: 0 });
    return issues.messages
      .filter(({ severity }) => severity === 0)
      .map(({ code, pointer, message }) => `${code} ${pointer ?? ""}: ${message}`);
  } catch (error) {
    return [String(error)];
  }
}

let failed = 0;
for (const path of paths) {
  const errors = await errorsIn(path);
  if (errors.length > 0) {
    failed += 1;
    console.log(`${path}: ${errors.length} errors`);
    errors.slice(0, 10).forEach((error) => console.log(`  ${error}`));
  }
}
console.log(`${paths.length - failed} valid, ${failed} with errors`);
process.exitCode = failed > 0 ? 1 : 0;
