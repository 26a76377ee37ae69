import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// One file at a time, so that no measure competes with another for the processor.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["tests/bench/*.bench.ts"],
    maxWorkers: 1,
    testTimeout: 1_800_000,
    hookTimeout: 1_800_000,
    disableConsoleIntercept: true,
    reporters: ["dot"],
  },
});
