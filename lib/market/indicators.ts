import { EMA, MACD, RSI } from "trading-signals";
import type { Candle, Indicators } from "@/lib/domain/market-data";

const [MONTH, QUARTER, YEAR] = [21, 63, 252];
const VOLATILITY_DAYS = 60;
const MACD_SIGNAL_DAYS = 26 + 9 - 1;

function mean(values: number[], end: number, days: number): number | undefined {
  if (end < days) return undefined;
  let sum = 0;
  for (let index = end - days; index < end; index++) sum += values[index] as number;
  return sum / days;
}

function volatilityPct(returns: number[], end: number): number | undefined {
  const average = end > VOLATILITY_DAYS ? mean(returns, end, VOLATILITY_DAYS) : undefined;
  if (average === undefined) return undefined;
  let squares = 0;
  for (let index = end - VOLATILITY_DAYS; index < end; index++) squares += ((returns[index] as number) - average) ** 2;
  return Math.sqrt((squares / (VOLATILITY_DAYS - 1)) * YEAR) * 100;
}

function yearRange(candles: Candle[], end: number): Pick<Indicators, "high52w" | "low52w"> {
  if (end < YEAR) return {};
  let [low52w, high52w] = [Infinity, 0];
  for (let index = end - YEAR; index < end; index++) {
    const { low, high } = candles[index] as Candle;
    if (low < low52w) low52w = low;
    if (high > high52w) high52w = high;
  }
  return { low52w, high52w };
}

/** Returns the indicators of the first `end` candles. Running averages are kept, so a backtest reads each candle once. */
export function indicatorReader(candles: Candle[]): (end: number) => Indicators {
  const rsi = new RSI(14);
  const macd = new MACD(new EMA(12), new EMA(26), new EMA(9));
  const closes: number[] = [];
  const returns: number[] = [];
  const running: Pick<Indicators, "rsi14" | "macd" | "macdSignal">[] = [];

  return (end) => {
    while (closes.length < end) {
      const { close } = candles[closes.length] as Candle;
      returns.push(close / (closes.at(-1) ?? close) - 1);
      closes.push(close);
      const lines = macd.add(close);
      const macdSignal = closes.length >= MACD_SIGNAL_DAYS ? lines?.signal : undefined;
      running.push({ rsi14: rsi.add(close) ?? undefined, macd: lines?.macd, macdSignal });
    }
    const returnPct = (days: number): number | undefined =>
      end > days ? ((closes[end - 1] as number) / (closes[end - 1 - days] as number) - 1) * 100 : undefined;
    const latest = running[end - 1];
    const { high52w, low52w } = yearRange(candles, end);
    return {
      sma20: mean(closes, end, 20),
      sma50: mean(closes, end, 50),
      sma200: mean(closes, end, 200),
      rsi14: latest?.rsi14,
      macd: latest?.macd,
      macdSignal: latest?.macdSignal,
      volatilityPct: volatilityPct(returns, end),
      return1mPct: returnPct(MONTH),
      return3mPct: returnPct(QUARTER),
      return12mPct: returnPct(YEAR),
      high52w,
      low52w,
    };
  };
}
