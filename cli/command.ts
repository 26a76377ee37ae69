// What a command needs. `start` imports the parts by themselves, to stay small.
import { SingleBar } from "cli-progress";
import { tell } from "./output";

export { withDatabase } from "./database";
export { accept, CommandRefused, type OutputOptions, print, tell } from "./output";
export { stopRequested } from "./signals";

export interface Progress {
  update(done: number, total: number, note?: string): void;
  stop(): void;
}

const LINE_EVERY_MS = 5000;

/** For a log: a line every few seconds, and only if it says something new. */
function progressLines(label: string): Progress {
  let [latest, told] = ["", ""];
  const flush = (): void => {
    if (latest !== told) tell(latest);
    told = latest;
  };
  const timer = setInterval(flush, LINE_EVERY_MS).unref();
  return {
    update(done, total, note = ""): void {
      latest = `${label} ${done}/${total} ${note}`.trimEnd();
      if (!told) flush();
    },
    stop(): void {
      clearInterval(timer);
      flush();
    },
  };
}

/** A bar on stderr, or lines when that is no terminal. */
export function progressBar(label: string): Progress {
  if (!process.stderr.isTTY) return progressLines(label);
  const bar = new SingleBar({
    format: "{label} [{bar}] {value}/{total} {note}",
    stream: process.stderr,
    barsize: 24,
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
