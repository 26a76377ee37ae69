import type { BuildOptions } from "esbuild";

/** Each entry becomes dist/NAME.js. Anything that runs as its own process or thread needs one. */
export const BUNDLE: BuildOptions = {
  entryPoints: {
    cli: "cli/main.ts",
    worker: "cli/processes/worker.ts",
    web: "cli/processes/web.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  logLevel: "warning",
};
