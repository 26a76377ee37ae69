import { readFileSync } from "node:fs";
import { readEnv } from "@/lib/system/env";

/** The ids of the parent and, where that is a shell which npm put in between, of the shell's parent. */
function launchers(): string {
  const parent = process.ppid;
  try {
    return `${parent} ${/^\d+ \(sh\) \S (\d+)/.exec(readFileSync(`/proc/${parent}/stat`, "utf8"))?.[1]}`;
  } catch {
    return String(parent);
  }
}

/** Resolves on Ctrl-C, a request to terminate or the end of a parent that it lives by. A second Ctrl-C ends it at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
    // npm repeats the terminal's Ctrl-C, so only a later one is the user's second.
    process.once("SIGINT", () => setTimeout(() => process.on("SIGINT", () => process.exit(130)), 500).unref());
    // A killed npm cannot pass the signal on.
    if (!readEnv("npm_lifecycle_event")) return;
    const first = launchers();
    setInterval(() => launchers() !== first && resolve(), 500).unref();
  });
}
