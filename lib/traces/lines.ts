import { db } from "@/lib/db/client";
import { exactly } from "@/lib/db/exactly";
import type { LogKind, LogLine, Prisma } from "@/lib/db/generated/client";

export type LineScope = { floorId: string } | { traceId: string } | { traderId: string };

export interface Line {
  /** Grows with time, and is the event's id in a stream. */
  id: number;
  traderId: string | null;
  traceId: string | null;
  spanId: string | null;
  kind: LogKind;
  text: string;
  isError: boolean;
  at: string;
}

export const LINES_PER_READ = 500;

function toLine({ id, traderId, traceId, spanId, kind, text, isError, at }: LogLine): Line {
  return { id: Number(id), traderId, traceId, spanId, kind, text, isError, at: at.toISOString() };
}

function inOrder(
  scope: LineScope,
  order: "asc" | "desc",
  id?: Prisma.BigIntFilter,
): Pick<Prisma.LogLineFindManyArgs, "where" | "orderBy"> {
  const [[column, owner]] = Object.entries(scope) as [[string, string]];
  return { where: { [column]: exactly(owner), id }, orderBy: [{ [column]: order }, { id: order }] };
}

export async function linesAfter(scope: LineScope, after: number): Promise<Line[]> {
  return (await db().logLine.findMany({ ...inOrder(scope, "asc", { gt: after }), take: LINES_PER_READ })).map(toLine);
}

/** The last `take` lines that are no newer than `upTo`, oldest first. */
export async function linesUpTo(scope: LineScope, upTo: number, take: number): Promise<Line[]> {
  return (await db().logLine.findMany({ ...inOrder(scope, "desc", { lte: upTo }), take })).map(toLine).reverse();
}

/** The id of the newest line, or of the one `skip` before it; 0 if there is none. */
export async function lastLineId(scope: LineScope, skip = 0): Promise<number> {
  const line = await db().logLine.findFirst({ ...inOrder(scope, "desc"), skip, select: { id: true } });
  return Number(line?.id ?? 0);
}
