import { LRUCache } from "lru-cache";
import { db } from "@/lib/db/client";
import { addDays, addTradingDays, dayOf, lastSession, sessionOn } from "@/lib/domain/calendar";
import { type FloorRecord, isReplay } from "../floors";
import { entryView, fillsBetween } from "./entries";
import { currentAccounts, toPct } from "./standings";
import { thin } from "./thin";

export const RANGES = ["1d", "1w", "1m", "3m", "1y", "all"] as const;
export type Range = (typeof RANGES)[number];

export interface Marker {
  id: number;
  row: number;
  side: "buy" | "sell";
  text: string;
  cycleId: string;
  spanId: string | null;
}

/** A table, by columns. Row 0 is where the range begins, and every return is measured from there. */
export interface Curves {
  range: Range;
  intraday: boolean;
  /** Each row's place among all the range's valuations, which differs from its index once the table is thinned. */
  positions: number[];
  /** Epoch milliseconds. */
  times: number[];
  /** In percent, by account id and under "benchmark"; null where a series has no valuation. */
  returns: Record<string, (number | null)[]>;
  markers: Marker[];
}

export interface CurvesQuery {
  range: Range;
  /** Adds markers for this account's trades. */
  account?: string;
  /** Leaves the other accounts out. The one named may then be archived. */
  alone?: boolean;
}

interface Series {
  id: string;
  /** Its growth just before the range, if it had begun by then. */
  base: number | null;
  times: number[];
  growths: number[];
}

const SESSIONS = { "1d": 1, "1w": 5 };
const CALENDAR_DAYS = { "1m": 30, "3m": 91, "1y": 365 };
/** A live floor younger than this is drawn from its intraday valuations at every range. */
const YOUNG_DAYS = 7;
const ROW_BUDGET = 400;
const MAX_MARKERS = 60;

function firstDayOf(range: Range, latest: Date): string {
  if (range === "all") return "";
  if (range === "1d" || range === "1w") return addTradingDays(lastSession(latest).day, 1 - SESSIONS[range]);
  return addDays(dayOf(latest), 1 - CALENDAR_DAYS[range]);
}

// A series comes back as arrays in one row: a year of many traders is too many rows to make objects of.
async function dailySeries(ids: string[], from: string): Promise<Series[]> {
  const rows = await db().$queryRaw<(Omit<Series, "times"> & { days: string[] })[]>`
    SELECT id, coalesce(days, '[]') AS days, coalesce(growths, '[]') AS growths,
      (SELECT growth FROM "DailyValue" WHERE "seriesId" = id AND day < ${from} ORDER BY day DESC LIMIT 1) AS base
    FROM unnest(${ids}::text[]) AS id, LATERAL (
      SELECT json_agg(day) AS days, json_agg(growth) AS growths FROM "DailyValue"
      WHERE "seriesId" = id AND day >= ${from}) AS points`;
  return rows.map(({ days, ...series }) => ({ ...series, times: days.map((day) => sessionOn(day).close.getTime()) }));
}

function intradaySeries(ids: string[], from: Date, baseBefore: string): Promise<Series[]> {
  return db().$queryRaw`
    SELECT id, coalesce(times, '[]') AS times, coalesce(growths, '[]') AS growths,
      (SELECT growth FROM "DailyValue" WHERE "seriesId" = id AND day < ${baseBefore} ORDER BY day DESC LIMIT 1) AS base
    FROM unnest(${ids}::text[]) AS id, LATERAL (
      SELECT json_agg(extract(epoch FROM at) * 1000) AS times, json_agg(growth) AS growths FROM "Valuation"
      WHERE "seriesId" = id AND at >= ${from}) AS points`;
}

async function markersOf(accountId: string, times: number[]): Promise<Marker[]> {
  const step = Math.ceil(times.length / MAX_MARKERS);
  const edges = times.filter((_, row) => row % step === 0 || row === times.length - 1);
  // A replay's first fills come at the very moment at which its chart begins.
  const fills = await fillsBetween(
    accountId,
    edges.map((time, index) => new Date(index === 0 ? time - 1 : time)),
  );
  return fills.map((fill) => {
    const { id, text, spanId } = entryView(fill);
    const row = times.findIndex((time) => time >= fill.at.getTime());
    return { id, row, side: fill.kind as Marker["side"], text, cycleId: fill.cycleId as string, spanId };
  });
}

async function readCurves(floor: FloorRecord, accountIds: string[], { range, account }: CurvesQuery): Promise<Curves> {
  const latest = floor.valuedAt ?? floor.createdAt;
  const ids = [...accountIds, floor.id];
  const from = firstDayOf(range, latest);
  const young = addDays(dayOf(floor.createdAt), YOUNG_DAYS) > dayOf(latest);
  const since = new Date(Math.max(floor.createdAt.getTime(), from ? sessionOn(from).open.getTime() : 0));
  const fine =
    !isReplay(floor) && (young || range in SESSIONS)
      ? await intradaySeries(ids, since, since > floor.createdAt ? from : "")
      : [];
  // Intraday valuations are deleted after a time, and daily ones never.
  const intraday = fine.some(({ times }) => times.length > 0);
  const all = intraday ? fine : await dailySeries(ids, from);

  const moments = [...new Set(all.flatMap(({ times }) => times))].sort((a, b) => a - b);
  const [first] = moments;
  if (first === undefined) return { range, intraday, positions: [], times: [], returns: {}, markers: [] };
  const firstDay = dayOf(new Date(first));
  const rebased = all.some(({ base }) => base !== null);
  const opening = intraday ? since : sessionOn(firstDay).open;
  moments.unshift((rebased ? sessionOn(addTradingDays(firstDay, -1)).close : opening).getTime());

  const rowAt = new Map(moments.map((time, row) => [time, row]));
  const columns = all.map(({ base, times, growths }) => {
    const column = new Array<number | null>(moments.length).fill(null);
    const rows = times.map((time) => rowAt.get(time) as number);
    if (rows.length > 0) column[base === null ? rows.reduce((a, b) => Math.min(a, b)) - 1 : 0] = 0;
    for (const [index, row] of rows.entries()) column[row] = toPct((growths[index] as number) / (base || 1) - 1);
    return column;
  });
  const positions = thin(columns, moments.length, ROW_BUDGET);
  const times = positions.map((row) => moments[row] as number);
  const returns = Object.fromEntries(
    all.map(({ id }, index) => [
      id === floor.id ? "benchmark" : id,
      positions.map((row) => columns[index]?.[row] ?? null),
    ]),
  );
  const markers = account && accountIds.includes(account) ? await markersOf(account, times) : [];
  return { range, intraday, positions, times, returns, markers };
}

/** All viewers ask at once when a floor is valued, and share one read. */
const cache = new LRUCache<string, Promise<Curves>>({ max: 50 });

export async function floorCurves(floor: FloorRecord, query: CurvesQuery): Promise<Curves> {
  const where = query.alone ? { id: query.account ?? "", trader: { floorId: floor.id } } : currentAccounts(floor.id);
  const accounts = await db().account.findMany({ where, select: { id: true, fills: true }, orderBy: { id: "asc" } });
  const key = JSON.stringify([floor.id, floor.valuedAt, accounts, query]);
  const curves =
    cache.get(key) ??
    readCurves(
      floor,
      accounts.map(({ id }) => id),
      query,
    );
  cache.set(key, curves);
  curves.catch(() => cache.delete(key));
  return curves;
}
