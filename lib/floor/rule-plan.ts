import { db } from "@/lib/db/client";
import { markTo } from "@/lib/domain/ledger";
import type { OrderInput } from "@/lib/domain/order-request";
import { ordersForWeights } from "@/lib/domain/rebalance";
import { invariant } from "@/lib/domain/result";
import { ruleView, type Weights } from "@/lib/domain/rule-view";
import { RULES } from "@/lib/domain/rules";
import { marketOf, type Seat } from "./floors";
import { currentBooks } from "./settle";
import { quotesOf, tradableSnapshot } from "./universe";

/** Plain JSON. With no weights, the rule left things as they are. */
export interface RulePlan {
  weights: Weights | null;
  orders: OrderInput[];
  /** What the rule decided, or why it could not, in a sentence. */
  summary: string;
  failed?: boolean;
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
  const [books, snapshot, tally] = await Promise.all([
    currentBooks(seat, market),
    tradableSnapshot(floor.settings, market),
    db().tally.aggregate({ where: { accountId }, _sum: { completed: true } }),
  ]);
  if (!snapshot.ok) return { weights: null, orders: [], summary: snapshot.refusal.message, failed: true };
  const weights = RULES[trader.spec.rule].decide(ruleView(snapshot.value, books, tally._sum.completed ?? 0));
  if (!weights) return { weights, orders: [], summary: summarise(weights, []) };

  const quotes = await quotesOf(market, new Set([...books.book.positions.keys(), ...Object.keys(weights)]));
  for (const [symbol, quote] of quotes) markTo(books.book, symbol, quote.price);
  const orders = ordersForWeights(books, weights, quotes, market.now);
  return { weights, orders, summary: summarise(weights, orders) };
}
