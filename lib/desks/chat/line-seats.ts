// Finds the traders that a chart's lines are named for, so that each keeps its colour.
import { db } from "@/lib/db/client";
import { type Exhibit, plotOf } from "./exhibit";

/** For each line, its trader's seat, or null. Names repeat across floors, so the floor that the query names comes first. */
export async function lineSeatsOf(exhibit: Exhibit): Promise<(number | null)[]> {
  const plot = exhibit.chart?.series ? plotOf(exhibit, exhibit.chart) : undefined;
  if (!plot?.ok) return [];
  const names = plot.value.series;
  const traders = await db().trader.findMany({
    where: { name: { in: names }, removedAt: null },
    select: { name: true, seat: true, floor: { select: { name: true } } },
    orderBy: [{ floor: { listed: "desc" } }, { floor: { createdAt: "desc" } }],
  });
  const cells = new Set(exhibit.rows.flat());
  const isNamed = (floor: string): number => Number(exhibit.sql.includes(`'${floor}'`) || cells.has(floor));
  const matches = new Map<string, number>();
  for (const { floor } of traders) matches.set(floor.name, (matches.get(floor.name) ?? 0) + 1);
  const likeliest = traders.toSorted(
    ({ floor: { name: a } }, { floor: { name: b } }) =>
      isNamed(b) - isNamed(a) || (matches.get(b) ?? 0) - (matches.get(a) ?? 0),
  );
  return names.map((name) => likeliest.find((trader) => trader.name === name)?.seat ?? null);
}
