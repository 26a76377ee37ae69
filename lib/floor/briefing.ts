import { db } from "@/lib/db/client";
import type { Approval } from "@/lib/db/generated/client";
import {
  type AccountFacts,
  describeBalance,
  describeHoldings,
  describeMandate,
  describeTransactions,
} from "@/lib/domain/account-summary";
import { isMarketOpen } from "@/lib/domain/calendar";
import type { Entry } from "@/lib/domain/ledger";
import type { Market } from "@/lib/market/market";
import { isBlind, traderMarket } from "./blind";
import { blindStrategy } from "./blind-broker";
import { type Broker, brokerAt, realBroker } from "./broker";
import { saveOpening } from "./cycle-opening";
import type { Desk } from "./desk";
import { floorNow, isReplay, type Seat } from "./floors";
import { lessonsFor } from "./lessons";

const HOLDINGS_SHOWN = 15;
const ENTRIES_SHOWN = 5;
const NOTES_SHOWN = 4;
const SYMBOLS_SHOWN = 80;

/** What a trader is told at the start of a cycle. Plain JSON, and bounded however long the history. */
export interface Briefing {
  strategy: string;
  lessons: string[];
  /** On the floor's clock, in ISO form. */
  now: string;
  marketOpen: boolean;
  /** Costs, limits and what can be traded: the same from one cycle to the next. */
  mandate: string;
  account: string;
  /** Answers from the Inbox that it has not read, and requests still waiting there. */
  notes: string[];
}

function describeAccount(facts: AccountFacts, latest: Entry[]): string {
  return `${describeBalance(facts)}\n${describeHoldings(facts, HOLDINGS_SHOWN)}\nLatest transactions:\n${describeTransactions(latest, 0)}`;
}

export async function accountReport(broker: Broker): Promise<string> {
  return describeAccount(await broker.facts(), await broker.entries(ENTRIES_SHOWN));
}

function describeAnswer({ summary, status, outcome, note }: Approval): string {
  const result = status === "approved" && outcome ? ` ${outcome.slice(0, 200)}.` : "";
  return `Your request to ${summary} was ${status === "expired" ? "not answered in time" : status}.${result}${note ? ` Note: ${note.slice(0, 400)}` : ""}`;
}

/** A cycle that reads its briefing twice, after a crash, is told the same answers. */
async function inboxNotes({ trader, cycleId }: Desk): Promise<string[]> {
  const unread = await db().approval.findMany({
    where: { traderId: trader.id, OR: [{ readBy: null }, { readBy: cycleId }] },
    orderBy: { createdAt: "asc" },
    take: 50,
  });
  const answered = unread.filter((approval) => approval.status !== "pending").slice(0, NOTES_SHOWN);
  if (answered.length > 0) {
    await db().approval.updateMany({ where: { id: { in: answered.map(({ id }) => id) } }, data: { readBy: cycleId } });
  }
  const waiting = unread.filter((approval) => approval.status === "pending").map((approval) => approval.summary);
  const stillWaiting = `Still waiting for approval, so do not ask again: ${waiting.slice(0, 8).join("; ")}.`;
  return [...answered.map(describeAnswer), ...(waiting.length > 0 ? [stillWaiting] : [])];
}

async function describeUniverse(seat: Seat, market: Market): Promise<string> {
  const { source } = seat.floor.settings.market;
  if ((source === "yahoo" || source === "massive") && !isBlind(seat)) return "Any US stock or ETF can be traded.";
  const symbols = (await market.listings()).map((listing) => listing.symbol);
  const more = symbols.length > SYMBOLS_SHOWN ? " and more (see screen_stocks)" : "";
  return `Symbols: ${symbols.slice(0, SYMBOLS_SHOWN).join(" ")}${more}.`;
}

async function describeTerms(seat: Seat, market: Market): Promise<string> {
  const { limits, costs, symbols } = seat.floor.settings;
  // Naming a symbol before it lists would tell a replay the future.
  async function known(named?: string[]): Promise<string[] | undefined> {
    return named && isReplay(seat.floor) ? (await market.snapshot(named)).symbols : named;
  }
  const mandate = {
    limits: { ...limits, bannedSymbols: await known(limits.bannedSymbols) },
    symbols: await known(symbols),
  };
  return [describeMandate(mandate, costs), ...(symbols ? [] : [await describeUniverse(seat, market)])].join("\n");
}

export async function briefTrader(desk: Desk): Promise<Briefing> {
  const { floor, trader, cycleId } = desk;
  const at = floorNow(floor);
  const market = traderMarket(desk, at);
  const facts = await realBroker(desk).facts();
  const broker = brokerAt(desk);
  const [shown, latest, mandate, notes, lessons] = await Promise.all([
    isBlind(desk) ? broker.facts() : facts,
    broker.entries(ENTRIES_SHOWN),
    describeTerms(desk, market),
    isReplay(floor) ? [] : inboxNotes(desk),
    lessonsFor(desk),
  ]);
  const briefing = {
    strategy: isBlind(desk) ? await blindStrategy(desk, trader.strategy) : trader.strategy,
    lessons: lessons.map(({ text }) => text),
    now: market.now.toISOString(),
    marketOpen: isMarketOpen(at),
    mandate,
    account: describeAccount(shown, latest),
    notes,
  };
  if (cycleId) await saveOpening(cycleId, { briefing, facts, at });
  return briefing;
}
