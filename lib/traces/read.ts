import { db } from "@/lib/db/client";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { flattenTree, type TreeRow } from "./tree";

/** More than the largest cycle that the limits on turns and tool calls allow. */
const MAX_SPANS = 5000;

export interface SpanDetail {
  id: string;
  input: string | null;
  output: string | null;
  error: string | null;
}

export interface Trace {
  id: string;
  rows: TreeRow[];
  /** The span that was asked for, or else the first. */
  selected: SpanDetail | null;
}

export async function readSpan(traceId: string, id: string): Promise<Result<SpanDetail, "not_found">> {
  const select = { id: true, input: true, output: true, error: true };
  const span = await db().span.findUnique({ where: { traceId_id: { traceId, id } }, select });
  return span ? ok(span) : refuse("not_found", "This trace has no such span; old spans are deleted after a time.");
}

/** A trace that has not begun, or whose spans were deleted, has no rows. */
export async function readTrace(traceId: string, spanId?: string): Promise<Trace> {
  const spans = await db().span.findMany({
    where: { traceId },
    omit: { traceId: true, input: true, output: true },
    orderBy: { position: "asc" },
    take: MAX_SPANS,
  });
  const rows = flattenTree(
    spans.map(({ error, ...span }) => ({
      ...span,
      startedAt: span.startedAt.getTime(),
      endedAt: span.endedAt?.getTime() ?? null,
      failed: error !== null,
      inputTokens: span.inputTokens ?? 0,
      outputTokens: span.outputTokens ?? 0,
      cost: Number(span.cost ?? 0),
    })),
  );
  const wanted = rows.find(({ id }) => id === spanId) ?? rows[0];
  const selected = wanted && (await readSpan(traceId, wanted.id));
  return { id: traceId, rows, selected: selected?.ok ? selected.value : null };
}
