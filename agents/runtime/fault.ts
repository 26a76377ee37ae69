import { log } from "@/lib/system/log";
import { plainLine } from "@/lib/system/plain-text";
import type { Steps } from "./steps";

const MAX_CAUSE_CHARS = 500;

/** A fault of our own fails this run and no other. Logs it, and gives the sentence for the user. */
export function reportFault(steps: Steps, error: unknown, what: "cycle" | "run"): string {
  if (steps.halt) throw steps.halt;
  log.error({ err: error, [what]: steps.workflowId }, `A ${what} failed`);
  const cause = plainLine(error instanceof Error ? error.message : String(error), MAX_CAUSE_CHARS);
  return `An internal fault ended the ${what} (${cause}); the worker's log has more.`;
}
