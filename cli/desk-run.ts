import { setTimeout as sleep } from "node:timers/promises";
import { startWorker } from "@/agents/worker/worker";
import { db } from "@/lib/db/client";
import { cancelDeskRun, type DeskRequest, type DeskRunView, findDeskRun } from "@/lib/desks/runs";
import type { Result } from "@/lib/domain/result";
import { deliverNotifications } from "@/lib/notify/notify";
import { accept, CommandRefused, stopRequested, tell } from "./command";

const POLL_MS = 100;

/** The value of --price, for a request's schema to check. */
export function priceOption(text: string | undefined): { input?: string; output?: string } | undefined {
  if (text === undefined) return undefined;
  const [input, output, ...more] = text.split("/");
  if (input && output && more.length === 0) return { input, output };
  throw new CommandRefused(
    "--price is input/output in dollars per million tokens, such as 0.25/2, or 0/0 if it is free.",
  );
}

/** A run of the same request that a killed command left behind. */
async function leftBehind({ desk, title, model, input = {} }: DeskRequest): Promise<string | undefined> {
  const choice = model ? { path: ["model"], equals: model } : undefined;
  const where = { desk, title, choice, input: { equals: input }, status: "running" } as const;
  return (await db().deskRun.findFirst({ where }))?.id;
}

/** Version 7, like the ids that Prisma gives, so that runs sort by time. */
function newId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${crypto.randomUUID().slice(15)}`;
}

/**
 * Runs one desk job to its end on a worker that runs nothing else, with its log on stderr. Ctrl-C cancels it.
 * `open` is `openDeskRun`, or a desk's function that calls it. Call this inside `withDatabase`.
 */
export async function runAtDesk(
  request: DeskRequest,
  open: (request: DeskRequest) => Promise<Result<unknown>>,
): Promise<DeskRunView> {
  const earlier = await leftBehind(request);
  const id = earlier ?? newId();
  let interrupted = false;
  void stopRequested().then(() => {
    interrupted = true;
  });
  // Started first, so that no other worker takes the run.
  const worker = await startWorker({ idPrefix: id });
  try {
    if (earlier) tell("Going on with the run that was left unfinished.");
    else accept(await open({ ...request, id }));
    for (let after = 0n; ; await sleep(POLL_MS)) {
      // The worker outlasts a restart of Postgres, and so must this.
      const found = await (interrupted ? cancelDeskRun(id) : findDeskRun(id)).catch(() => undefined);
      const where = { traceId: id, id: { gt: after }, kind: { not: "model" } } as const;
      const lines = db().logLine.findMany({ where, orderBy: { id: "asc" } });
      for (const line of await lines.catch(() => [])) {
        tell(line.text.replace(/\p{Cc}/gu, ""));
        after = line.id;
      }
      if (!found || accept(found).status === "running") continue;
      await deliverNotifications();
      return accept(found);
    }
  } finally {
    await worker.stop();
  }
}
