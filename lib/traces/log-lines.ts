import type { Tx } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";

export type NewLogLine = Omit<Prisma.LogLineCreateManyInput, "id" | "loggedAt">;

/** Make this a transaction's last statement: it holds the log's lock until the commit. */
export async function writeLog(tx: Tx, lines: NewLogLine[]): Promise<void> {
  if (lines.length > 0) await tx.logLine.createMany({ data: lines, skipDuplicates: true });
}
