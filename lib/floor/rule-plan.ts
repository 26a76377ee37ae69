import { db } from "@/lib/db/client";
import { markTo } from "@/lib/domain/ledger";
import { mayBuy } from "@/lib/domain/limits";
import type { Quote } from "@/lib/domain/market-data";
import type { OrderInput } from "@/lib/domain/order-request";
import { ordersForWeights } from "@/lib/domain/rebalance";
import { invariant } from "@/lib/domain/result";
import { ruleView, type Weights } from "@/lib/domain/rule-view";
import { RULES } from "@/lib/domain/rules";
import { currentBooks } from "./briefing";
import { marketOf, type Seat } from "./floors";

/** Plain JSON. With no weights, the rule left things as they are. */
export interface RulePlan {
  weights: Weights | null;
  orders: OrderInput[];
  /** What the rule decided, in a sentence. */
  summary: string;
}

function summarise(weights: Weights | null, orders: OrderInput[]): string {
  if (!weights) return "The rule left the account as it is.";
  const targets = Object.entries(weights).sort(([, a], [, b]) => b - a);
  const named = targets.slice(0, 6).map(([symbol, weight]) => `${symbol} ${(100 * weight).toFixed(0)}%`);
  const more = targets.length > named.length ? ` and ${targets.length - named.length} more` : "";
  return `Targets: ${named.join(", ") || "all cash"}${more}.${orders.length === 0 ? " No trade was needed." : ""}`;
}

/** Runs a rule trader's rule on what is known now. The orders are for its tools to place. */
export async function planRuleOrders(seat: Seat): Promise<RulePlan> {
  const { floor, trader, accountId } = seat;
  invariant(trader.spec.rule, "only a rule trader has a rule to run");
  const market = marketOf(floor);
  const universe = floor.settings.symbols ?? (await market.listings()).map((listing) => listing.symbol);
  const [books, snapshot, tally] = await Promise.all([
    currentBooks(seat, market),
    market.snapshot(universe.filter((symbol) => mayBuy(floor.settings, symbol))),
    db().tally.aggregate({ where: { accountId }, _sum: { completed: true } }),
  ]);
  const weights = RULES[trader.spec.rule].decide(ruleView(snapshot, books, tally._sum.completed ?? 0));
  if (!weights) return { weights, orders: [], summary: summarise(weights, []) };

  const quotes = new Map<string, Quote>();
  for (const symbol of new Set([...books.book.positions.keys(), ...Object.keys(weights)])) {
    const quote = await market.quote(symbol);
    if (!quote.ok) continue;
    quotes.set(symbol, quote.value);
    markTo(books.book, symbol, quote.value.price);
  }
  const orders = ordersForWeights(books, weights, quotes, market.now);
  return { weights, orders, summary: summarise(weights, orders) };
}
