import type { Limits } from "./floor-spec";
import { bookValue, positionIn, worth } from "./ledger";
import { formatUsd, MILLION, scale, toDecimal, type Usd } from "./money";
import { freeCash, type Order, type Standing } from "./orders";
import { ok, type Result, refuse } from "./result";

export const LIMIT_CODES = [
  "symbol_not_allowed",
  "drawdown_halt",
  "order_limit",
  "position_limit",
  "cash_floor",
  "turnover_limit",
] as const;
export type LimitCode = (typeof LIMIT_CODES)[number];

export interface Mandate {
  limits: Limits;
  /** When set, only these may be bought. */
  symbols?: string[];
}

export interface Activity {
  ordersThisCycle: number;
  /** Dollars of today's orders, filled or open, on both sides. */
  orderedToday: bigint;
  /** How far the account is below its peak, from 0 to 100. */
  drawdownPct: number;
}

export function mayBuy({ limits, symbols }: Mandate, symbol: string): boolean {
  return (symbols?.includes(symbol) ?? true) && !limits.bannedSymbols?.includes(symbol);
}

function percentOf(value: Usd, percent: number): bigint {
  return scale(value, BigInt(Math.round(percent * 10_000)), MILLION, "nearest");
}

/** The guardrails. With no short sales every sale lowers risk, so only buys are ever refused. */
export function checkLimits(
  standing: Standing,
  order: Order,
  mandate: Mandate,
  activity: Activity,
): Result<Order, LimitCode> {
  if (order.side === "sell") return ok(order);
  const { symbol } = order;
  const { maxDrawdownPct, maxOrdersPerCycle, maxPositionPct, minCashPct, maxDailyTurnoverPct } = mandate.limits;

  if (!mayBuy(mandate, symbol)) {
    const allowed = mandate.symbols?.filter((other) => mayBuy(mandate, other)).slice(0, 30);
    return refuse(
      "symbol_not_allowed",
      `${symbol} may not be bought here; choose ${allowed?.join(", ") || "another symbol"}.`,
    );
  }
  if (maxDrawdownPct !== undefined && activity.drawdownPct > maxDrawdownPct) {
    const fall = `${activity.drawdownPct.toFixed(1)}% below its peak, past the ${maxDrawdownPct}% limit`;
    return refuse("drawdown_halt", `The account is ${fall}; only sales are allowed until it recovers.`);
  }
  if (maxOrdersPerCycle !== undefined && activity.ordersThisCycle >= maxOrdersPerCycle) {
    return refuse(
      "order_limit",
      `The limit of ${maxOrdersPerCycle} orders a cycle is reached; only sales are allowed.`,
    );
  }

  const value = bookValue(standing.book);
  const exposure = standing.openOrders
    .filter((open) => open.side === "buy" && open.symbol === symbol)
    .reduce((sum, open) => sum + open.reserved, worth(positionIn(standing.book, symbol)) as bigint);
  const rooms: [LimitCode, bigint, string][] = [
    [
      "position_limit",
      percentOf(value, maxPositionPct) - exposure,
      `${symbol} may be at most ${maxPositionPct}% of the account`,
    ],
    [
      "cash_floor",
      freeCash(standing) - percentOf(value, minCashPct),
      `${minCashPct}% of the account must stay in cash`,
    ],
  ];
  if (maxDailyTurnoverPct !== undefined) {
    const room = percentOf(value, maxDailyTurnoverPct) - activity.orderedToday;
    rooms.push(["turnover_limit", room, `A day's orders may total ${maxDailyTurnoverPct}% of the account`]);
  }
  const [code, room, rule] = rooms.reduce((tightest, other) => (other[1] < tightest[1] ? other : tightest));
  if (order.notional <= room) return ok(order);
  const remedy = room > 0n ? `amountUsd ${toDecimal(room)} at most would work` : "no room is left";
  return refuse(code, `${rule}, and this order is for ${formatUsd(order.notional)}; ${remedy}.`);
}
