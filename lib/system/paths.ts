import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import { readEnv } from "./env";

/** The data folder, created for its owner alone. */
export function floorHome(): string {
  // No shell expands what comes from .env.
  const chosen = readEnv("FLOOR_HOME")?.replace(/^(?:~|\$HOME|\$\{HOME\})(?=$|\/)/, homedir());
  const home = resolve(chosen ?? envPaths("trading-floor", { suffix: "" }).data);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  return home;
}

/** A path within the installed package, from its sources or from its bundle. */
export function packagePath(path: string): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, path);
}

export function migrationsFolder(): string {
  return packagePath("prisma/migrations");
}
