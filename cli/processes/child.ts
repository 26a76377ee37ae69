import { ok, type Result, refuse } from "@/lib/domain/result";
import { log } from "@/lib/system/log";
import { explain, tell } from "../output";

/** Work that has not wound down by then resumes at the next start. */
const STOP_TIMEOUT_MS = 4000;

/** The life of a supervised process: it starts, tells the supervisor how that went, and never outlives it. */
export async function runChild(start: () => Promise<{ stop(): Promise<void> }>): Promise<never> {
  const report = (result: Result<void>): Promise<unknown> =>
    new Promise((resolve) => process.send?.(result, undefined, undefined, resolve));
  const stopping = new Promise<void>((resolve) => {
    if (!process.connected) resolve();
    process.on("disconnect", resolve).on("SIGTERM", () => resolve());
  });
  void stopping.then(() => setTimeout(() => process.exit(), STOP_TIMEOUT_MS));
  // The terminal signals the whole group, and the supervisor stops its processes in order.
  process.on("SIGINT", () => {}).on("SIGHUP", () => {});
  process.on("uncaughtException", (error) => {
    log.fatal(error);
    process.exit(1);
  });

  try {
    const service = await start();
    await report(ok(undefined));
    await stopping;
    await service.stop().catch((error) => tell(explain(error)));
    process.exit();
  } catch (error) {
    await report(refuse("not_started", explain(error)));
    process.exit(1);
  }
}
