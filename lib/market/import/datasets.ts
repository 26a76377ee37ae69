import { db } from "@/lib/db/client";
import type { Day } from "@/lib/domain/calendar";

export interface DatasetSummary {
  name: string;
  symbols: string[];
  bars: number;
  from: Day;
  to: Day;
  adjusted: boolean;
  hash: string;
  importedAt: string;
  /** Earlier versions stay for the floors that were opened on them. */
  versions: number;
}

/** The newest version of each, by name. */
export async function listDatasets(): Promise<DatasetSummary[]> {
  const names = await db().dataset.groupBy({ by: ["name"], _max: { id: true }, _count: true });
  const versions = new Map(names.map(({ name, _count }) => [name, _count]));
  const ids = names.flatMap(({ _max }) => _max.id ?? []);
  const rows = await db().dataset.findMany({
    where: { id: { in: ids } },
    omit: { id: true },
    orderBy: { name: "asc" },
  });
  return rows.map(({ createdAt, ...row }) => ({
    ...row,
    importedAt: createdAt.toISOString(),
    versions: versions.get(row.name) ?? 1,
  }));
}
