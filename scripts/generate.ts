import { execFileSync } from "node:child_process";

// Naming any existing file as the schema engine keeps Prisma from downloading one that `generate` never runs.
execFileSync(process.execPath, ["node_modules/prisma/build/index.js", "generate", "--no-hints"], {
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  stdio: ["ignore", "ignore", "inherit"],
});
