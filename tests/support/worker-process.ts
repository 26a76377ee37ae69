// Workers as processes of their own, for tests that kill or freeze them.
import { fork } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import { databaseUrl } from "@/lib/db/client";
import { BUNDLE } from "@/scripts/bundle";
import { scratchFolder } from "./product";

let bundled: Promise<string> | undefined;

async function bundle() {
  const outdir = scratchFolder();
  symlinkSync(resolve("node_modules"), join(outdir, "node_modules"));
  const entryPoints = { worker: "tests/support/worker-main.ts" };
  await build({ ...BUNDLE, entryPoints, outdir, outExtension: { ".js": ".mjs" }, tsconfig: "tsconfig.json" });
  return join(outdir, "worker.mjs");
}

/** A worker on the connected database, with this process's environment. It is killed when the test ends. */
export async function spawnWorker() {
  bundled ??= bundle();
  const env = { ...process.env, DATABASE_URL: databaseUrl(), LOG_LEVEL: process.env.LOG_LEVEL ?? "error" };
  const child = fork(await bundled, { env, execArgv: ["--expose-gc"] });
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  const [first] = await Promise.race([once(child, "message"), exited]);
  if (first !== "ready") throw new Error("The worker did not start.");
  /** After a full collection. */
  const memory = async () => {
    child.send("memory");
    return (await once(child, "message"))[0] as NodeJS.MemoryUsage;
  };
  return { child, kill, memory };
}
