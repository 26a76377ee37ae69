// What a command needs. `start` imports the parts by themselves, to stay small.
import { SingleBar } from "cli-progress";

export { withDatabase } from "./database";
export { accept, CommandRefused, type OutputOptions, print, tell } from "./output";
export { stopRequested } from "./signals";

export interface Progress {
  update(done: number, total: number, note?: string): void;
  stop(): void;
}

/** A bar on stderr, or a line every few seconds when that is no terminal. */
export function progressBar(label: string): Progress {
  const bar = new SingleBar({
    format: "{label} [{bar}] {value}/{total} {note}",
    stream: process.stderr,
    barsize: 24,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    linewrap: true,
  });
  return {
    update(done, total, note = ""): void {
      if (!bar.isActive) bar.start(total, done, { label, note });
      bar.setTotal(total);
      bar.update(done, { note });
    },
    stop: (): void => bar.stop(),
  };
}
