// Holds equal amounts of whatever trades above its moving average, and checks once in a few rounds.

export const params = { days: 50, everyRounds: 5 };

/** @type {import("./rule").Decide} */
export function decide(view) {
  const { days, everyRounds } = view.params;
  if (view.round % everyRounds !== 0) return null;

  const rising = view.symbols.filter((symbol) => {
    const candles = view.history(symbol, days);
    if (candles.length < days) return false;
    let sum = 0;
    for (const candle of candles) sum += candle.close;
    return view.price(symbol) > sum / days;
  });
  view.plot("Share above average", rising.length / view.symbols.length);

  // Every symbol has its own slice, which stays in cash while it is below its average.
  return Object.fromEntries(rising.map((symbol) => [symbol, 1 / view.symbols.length]));
}
