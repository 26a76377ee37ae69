// How a model's cycle began, kept so that another model can be put in the same place later.
import { z } from "zod";
import { db } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import type { AccountFacts } from "@/lib/domain/account-summary";
import type { Costs } from "@/lib/domain/floor-spec";
import type { Briefing } from "./briefing";

const millionths = z.codec(z.string(), z.bigint(), { decode: (text) => BigInt(text), encode: (amount) => `${amount}` });
const instant = z.codec(z.string(), z.date(), {
  decode: (text) => new Date(text),
  encode: (date) => date.toISOString(),
});

const accountSchema = z.object({
  cash: millionths,
  growth: z.number(),
  peakGrowth: z.number(),
  positions: z.array(
    z.object({ symbol: z.string(), quantity: millionths, cost: millionths, mark: millionths, stale: z.boolean() }),
  ),
  openOrders: z.array(
    z.object({
      ...{ number: z.number(), side: z.enum(["buy", "sell"]), symbol: z.string(), rationale: z.string() },
      ...{ quantity: millionths.nullable(), amount: millionths.nullable(), reserved: millionths, notional: millionths },
      ...{ limitPrice: millionths.nullable(), stopPrice: millionths.nullable() },
      ...{ placedAt: instant, basisAt: instant, expiresAt: instant },
    }),
  ),
});

export interface Opening {
  /** As the model read it. */
  briefing: Briefing;
  /** The real account, never a disguised one. */
  facts: AccountFacts;
  /** The real moment of the briefing. */
  at: Date;
}

export async function saveOpening(cycleId: string, { briefing, facts, at }: Opening): Promise<void> {
  const account = z.encode(accountSchema, { ...facts, cash: facts.book.cash });
  const data = { cycleId, at, account, briefing: briefing as unknown as Prisma.InputJsonObject };
  await db().cycleOpening.upsert({ where: { cycleId }, create: data, update: data });
}

export async function readOpening(cycleId: string, costs: Costs): Promise<Opening | undefined> {
  const row = await db().cycleOpening.findUnique({ where: { cycleId } });
  if (!row) return undefined;
  const { cash, ...account } = accountSchema.parse(row.account);
  const book = { cash, positions: new Map(account.positions.map((position) => [position.symbol, position])) };
  return {
    briefing: row.briefing as unknown as Briefing,
    facts: { ...account, book, costs } as unknown as AccountFacts,
    at: row.at,
  };
}
