import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "@/lib/domain/result";
import { accept, progressBar, stopRequested } from "./command";

/** A replay or an experiment. */
interface Playable {
  id: string;
  name: string;
  pollMs: number;
  start(name: string): Promise<Result<unknown>>;
  look(): Promise<{ running: boolean; done: number; total: number; note: string }>;
  /** Runs while the worker is still there. `interrupted` means that it is to be stopped. */
  end(interrupted: boolean): Promise<void>;
}

/**
 * Plays it on a worker that runs nothing else, with its progress on stderr. Returns when it has finished, has been held
 * or has been stopped, here or on the dashboard.
 */
export async function play({ id, name, pollMs, start, look, end }: Playable): Promise<void> {
  let interrupted = false;
  void stopRequested().then(() => {
    interrupted = true;
  });
  // It is most of the command's start-up, and an estimate or a finished report needs none of it.
  const { startWorker } = await import("@/agents/worker/worker");
  const worker = await startWorker({ idPrefix: id });
  const bar = progressBar(name);
  try {
    accept(await start(name));
    for (; !interrupted; await sleep(pollMs)) {
      // The worker outlasts a restart of Postgres, and so must this.
      const now = await look().catch(() => undefined);
      if (!now) continue;
      bar.update(now.done, now.total, now.note);
      if (!now.running) return await end(false);
    }
    await end(true);
  } finally {
    bar.stop();
    await worker.stop();
  }
}
