import { db } from "@/lib/db/client";
import type { QuantAttempt, QuantProject } from "@/lib/db/generated/client";
import { ok, type Result, refuse } from "@/lib/domain/result";
import type { Origin } from "./briefing";
import type { Periods } from "./periods";
import type { Design, Params, RulePage, Teammate, TestOutcome, TestReview } from "./spec";

export type Attempt = Omit<QuantAttempt, "projectId" | "results" | "params"> & {
  results: TestOutcome[];
  params: Params;
};

export interface Project extends Omit<QuantProject, "team" | "periods" | "origin" | "design" | "review" | "page"> {
  team: Teammate[];
  periods: Periods;
  origin: Origin | null;
  design: Design | null;
  review: TestReview | null;
  page: RulePage | null;
  attempts: Attempt[];
}

export type PassedAttempt = Attempt & { ref: string };

export async function findProject(id: string): Promise<Result<Project, "not_found">> {
  const attempts = { omit: { projectId: true }, orderBy: { number: "asc" } } as const;
  const row = await db().quantProject.findUnique({ where: { id }, include: { attempts } });
  if (row) return ok(row as unknown as Project);
  return refuse("not_found", "The quant desk has no such run; pick one from its list.");
}

export function passedAttempt({ attempts }: Pick<Project, "attempts">): PassedAttempt | undefined {
  return attempts.find((attempt): attempt is PassedAttempt => attempt.ref !== null);
}
