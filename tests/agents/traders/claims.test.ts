import { expect, test } from "vitest";
import { claimedTrades } from "@/agents/traders/claims";

test.each([
  ["I bought 4 NVDA at $121.30 and 3 AAPL at $1,200.50.", "buy NVDA, buy AAPL"],
  ["Sold all my shares of Microsoft (MSFT), then purchased $500 worth of BRK-B.", "sell MSFT, buy BRK.B"],
  ["- **Bought** 10 JPM\n- Trimmed KO and PG", "buy JPM, sell KO, sell PG"],
  ["Today I've added to GLD because SPY looks dear.", "buy GLD"],
  ["I bought AAPL and sold MSFT.", "buy AAPL, sell MSFT"],
  ["I sold TLT last week.", "sell TLT earlier"],
  ["I have not bought AAPL.", ""],
  ["I didn't trade, and would have sold KO on a rally.", ""],
  ["If I bought NVDA now I would overpay.", ""],
  ["Insiders sold NVDA, and chips sold off.", ""],
  ["I placed an order to buy AAPL, and plan to sell MSFT.", ""],
  ["I added AMD to my watchlist.", ""],
  ["I bought an AI ETF.", ""],
  ["Holding MSFT, bought at $400, while JPM recovers.", ""],
])("%j claims %j", (appraisal, want) => {
  const claims = claimedTrades(appraisal).map((c) => `${c.side} ${c.symbol}${c.earlier ? " earlier" : ""}`);
  expect(claims.join(", ")).toBe(want);
});
