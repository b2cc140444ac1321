import { resolve } from "node:path";

// The viewer and the benchmark, as static files that work under any path.
export default {
  root: "viewer",
  base: "./",
  worker: { format: "es" },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    // The pages' security policy allows no inline data.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: [resolve("viewer/index.html"), resolve("viewer/benchmark.html")] },
  },
};
