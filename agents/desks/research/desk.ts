import { defineDesk } from "@/agents/desks/desk";
import type { Run } from "@/agents/runtime/run";
import { db } from "@/lib/db/client";
import { type ResearchInput, type ResearchScope, researchScope } from "@/lib/desks/research/request";
import { ok, type Result } from "@/lib/domain/result";
import { notify } from "@/lib/notify/notify";
import { RESEARCH_LIMITS, research } from "./research";

/** A replay's clock moves on, and a resumed run must read what it began with. */
export async function scopeForRun(run: Run, floor?: string): Promise<Result<ResearchScope>> {
  const at = await run.step("read clock", async () => {
    const scope = await researchScope(floor);
    return scope.ok ? scope.value.market.now.getTime() : 0;
  });
  return run.persist(() => researchScope(floor, new Date(at)));
}

export const researchWorkflow = defineDesk<ResearchInput>(
  "research",
  { name: "Research", limits: RESEARCH_LIMITS },
  async (run, { id, title: question, model, input }) => {
    const scope = await scopeForRun(run, input.floor);
    if (!scope.ok) return scope;
    const report = await research(run, { id, question, model, scope: scope.value });
    if (!report.ok) return report;
    const message = `${question}\n\n${report.value.summary}`;
    const push = { key: `research:${id}`, title: "Your research report is ready", message, send: true };
    await run.step("push", () => db().$transaction((tx) => notify(tx, push)));
    return ok(report.value.summary);
  },
);
