import { readEnv } from "@/lib/system/env";

/** Resolves on Ctrl-C, a request to terminate or the end of a parent that it lives by. A second Ctrl-C ends it at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
    // npm repeats the terminal's Ctrl-C, so only a later one is the user's second.
    process.once("SIGINT", () => setTimeout(() => process.on("SIGINT", () => process.exit(130)), 500).unref());
    // A killed npm cannot pass the signal on.
    const parent = process.ppid;
    if (readEnv("npm_lifecycle_event")) setInterval(() => process.ppid !== parent && resolve(), 500).unref();
  });
}
