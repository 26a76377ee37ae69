import type { Tx } from "@/lib/db/client";
import { type Benchmark, benchmarkGrowth, holdingAfter, startBenchmark } from "@/lib/domain/benchmark";
import { lastSession } from "@/lib/domain/calendar";
import { drawdownAfter, growthAt } from "@/lib/domain/growth";
import { bookValue } from "@/lib/domain/ledger";
import { usd } from "@/lib/domain/money";
import type { Market } from "@/lib/market/market";
import type { Books } from "./books";
import { type FloorRecord, isReplay } from "./floors";

export function benchmarkOf(floor: Pick<FloorRecord, "benchmark">): Benchmark | undefined {
  return (floor.benchmark as Benchmark | null) ?? undefined;
}

async function firstBenchmark(floor: FloorRecord, market: Market): Promise<Benchmark | undefined> {
  const spy = await market.quote("SPY");
  if (spy.ok) return startBenchmark("SPY", [spy.value]);
  if (spy.refusal.code === "unavailable") return undefined;
  const symbols = floor.settings.symbols ?? (await market.listings()).map((listing) => listing.symbol);
  const quotes = (await Promise.all(symbols.map((symbol) => market.quote(symbol)))).flatMap((quote) =>
    quote.ok ? [quote.value] : [],
  );
  return quotes.length > 0 ? startBenchmark("Equal weight", quotes) : undefined;
}

/** The floor's benchmark brought up to the market's moment; there is none until a first price is known. */
export async function benchmarkAt(floor: FloorRecord, market: Market): Promise<Benchmark | undefined> {
  const before = benchmarkOf(floor);
  if (!before) return firstBenchmark(floor, market);
  const holdings = before.holdings.map(async (holding) => {
    const { symbol, through } = holding;
    const [tape, quote] = await Promise.all([market.tape(symbol, new Date(through)), market.quote(symbol)]);
    return tape.ok && quote.ok ? holdingAfter(holding, tape.value, quote.value) : holding;
  });
  return { name: before.name, holdings: await Promise.all(holdings) };
}

/** Adds a point to each account's curve and to the benchmark's. The accounts must be settled and marked. */
export async function recordValues(
  tx: Tx,
  floor: FloorRecord,
  accounts: Books[],
  benchmark: Benchmark | undefined,
  now: Date,
): Promise<void> {
  const points: object[] = accounts.map(({ account, book }) => {
    const value = bookValue(book);
    const growth = growthAt(account, value);
    return { id: account.id, value: value.toString(), growth, ...drawdownAfter(account, growth) };
  });
  if (benchmark) {
    const growth = benchmarkGrowth(benchmark);
    points.push({ id: floor.id, value: usd(floor.settings.cash * growth).toString(), growth });
  }
  await tx.$executeRaw`
    WITH point AS (
      SELECT * FROM json_to_recordset(${JSON.stringify(points)}::json)
        AS p(id text, value bigint, growth float8, "peakGrowth" float8, "maxDrawdown" float8)
    ), drawdowns AS (
      UPDATE "Account" a SET "peakGrowth" = p."peakGrowth", "maxDrawdown" = p."maxDrawdown" FROM point p WHERE a.id = p.id
    ), intraday AS (
      INSERT INTO "Valuation" ("seriesId", at, value, growth)
      SELECT id, ${now}, value, growth FROM point WHERE ${!isReplay(floor)} ON CONFLICT DO NOTHING
    )
    INSERT INTO "DailyValue" AS d ("seriesId", day, value, growth, "lowGrowth", "highGrowth")
    SELECT id, ${lastSession(now).day}, value, growth, growth, growth FROM point
    ON CONFLICT ("seriesId", day) DO UPDATE SET value = excluded.value, growth = excluded.growth,
      "lowGrowth" = least(d."lowGrowth", excluded.growth), "highGrowth" = greatest(d."highGrowth", excluded.growth)`;
}
