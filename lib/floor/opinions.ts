// Second opinions: another model's go at a past cycle.
import { z } from "zod";
import { db } from "@/lib/db/client";
import type { Opinion } from "@/lib/db/generated/client";
import { modelField, numberField } from "@/lib/domain/fields";
import { type ModelChoice, priceSchema } from "@/lib/domain/floor-spec";
import type { Usd } from "@/lib/domain/money";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { setBudget, spendOf } from "./budget";
import type { Decision } from "./scratch-broker";

const MAX_OPINIONS_PER_CYCLE = 20;
/** Longer than any cycle may run: one still open by then was lost in an upgrade. */
const LOST_AFTER_MS = 3 * 3_600_000;

export const opinionSchema = z.strictObject({
  model: modelField,
  price: priceSchema.optional(),
  budgetUsd: numberField(0, 1000).default(1),
});

export interface OpinionView {
  id: string;
  model: string;
  running: boolean;
  decisions: Decision[];
  appraisal: string | null;
  error: string | null;
  cost: Usd;
}

export function opinionPayer(id: string): string {
  return `opinion:${id}`;
}

export async function canAskAgain(cycleId: string): Promise<Result<null>> {
  const [cycle, opening, span] = await Promise.all([
    db().cycle.findUnique({ where: { id: cycleId }, select: { endedAt: true } }),
    db().cycleOpening.count({ where: { cycleId } }),
    db().span.findFirst({ where: { traceId: cycleId }, select: { id: true } }),
  ]);
  if (!cycle) return refuse("not_found", "No cycle has that id.");
  if (!cycle.endedAt) return refuse("still_running", "This cycle is still under way; ask once it has ended.");
  if (opening === 0) return refuse("no_prompt", "No model was prompted in this cycle; choose a model trader's cycle.");
  return span
    ? ok(null)
    : refuse("no_trace", "This cycle's research has passed the retention period; choose a later one.");
}

/** Records the request under a cap of its own. The caller starts its workflow. */
export async function requestOpinion(
  cycleId: string,
  { budgetUsd, ...choice }: z.output<typeof opinionSchema>,
): Promise<Result<Opinion>> {
  const possible = await canAskAgain(cycleId);
  if (!possible.ok) return possible;
  if ((await db().opinion.count({ where: { cycleId } })) >= MAX_OPINIONS_PER_CYCLE) {
    return refuse(
      "too_many",
      `A cycle keeps ${MAX_OPINIONS_PER_CYCLE} second opinions at most; run an experiment instead.`,
    );
  }
  return db().$transaction(async (tx) => {
    const opinion = await tx.opinion.create({ data: { cycleId, choice } });
    await setBudget(tx, opinionPayer(opinion.id), "this second opinion", { usdTotal: budgetUsd });
    return ok(opinion);
  });
}

export async function opinionsOn(cycleId: string): Promise<OpinionView[]> {
  const opinions = await db().opinion.findMany({ where: { cycleId }, orderBy: { id: "desc" } });
  const spend = await spendOf(opinions.map(({ id }) => opinionPayer(id)));
  return opinions.map(({ id, choice, decisions, appraisal, error, createdAt, endedAt }) => {
    const isLost = !endedAt && Date.now() - createdAt.getTime() > LOST_AFTER_MS;
    return {
      id,
      model: (choice as unknown as ModelChoice).model,
      running: !endedAt && !isLost,
      decisions: decisions as unknown as Decision[],
      appraisal,
      error: isLost ? "It was interrupted; ask again." : error,
      cost: spend.get(opinionPayer(id))?.total ?? (0n as Usd),
    };
  });
}
