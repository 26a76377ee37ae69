import type { Quote, Tape } from "./market-data";
import { toNumber } from "./money";

export interface BenchmarkHolding {
  symbol: string;
  units: number;
  price: number;
  /** Epoch milliseconds up to which its splits and dividends are counted. */
  through: number;
}

/** One dollar, bought at the floor's first prices with no costs, dividends reinvested. A yardstick, not a ledger. */
export interface Benchmark {
  name: "SPY" | "Equal weight";
  holdings: BenchmarkHolding[];
  /** During a replay's round, whose accounts are priced at the open. Dividends are still reinvested at the close. */
  growthAtOpen?: number;
}

export function startBenchmark(name: Benchmark["name"], quotes: Quote[]): Benchmark {
  const holdings = quotes.map(({ symbol, price, asOf }) => ({
    symbol,
    units: 1 / quotes.length / toNumber(price),
    price: toNumber(price),
    through: asOf.getTime(),
  }));
  return { name, holdings };
}

/** `tape` starts at the holding's `through`. */
export function holdingAfter(holding: BenchmarkHolding, tape: Tape, quote: Quote): BenchmarkHolding {
  if (tape.through.getTime() < holding.through) return holding;
  let { units } = holding;
  let paid = 0;
  for (const event of tape.events) {
    if (event.kind === "split") units *= Number(event.to) / Number(event.from);
    if (event.kind === "dividend") paid += units * toNumber(event.amount);
  }
  const price = toNumber(quote.price);
  return { symbol: holding.symbol, units: units + paid / price, price, through: tape.through.getTime() };
}

export function benchmarkGrowth({ holdings }: Benchmark): number {
  return holdings.reduce((sum, { units, price }) => sum + units * price, 0);
}
