import { db } from "@/lib/db/client";
import type { Approval } from "@/lib/db/generated/client";
import { describeBalance, describeHoldings, describeMandate, describeTransactions } from "@/lib/domain/account-summary";
import { isMarketOpen } from "@/lib/domain/calendar";
import { growthAt } from "@/lib/domain/growth";
import { bookValue } from "@/lib/domain/ledger";
import type { Market } from "@/lib/market/market";
import { type Books, type EntryRecord, readBooks } from "./books";
import type { Desk } from "./desk";
import { isReplay, marketOf, type Seat } from "./floors";
import { settleAccount } from "./settle";

const HOLDINGS_SHOWN = 15;
const ENTRIES_SHOWN = 5;
const NOTES_SHOWN = 4;
const SYMBOLS_SHOWN = 80;
const FRESH_MS = 60_000;

/** What a trader is told at the start of a cycle. Plain JSON, and bounded however long the history. */
export interface Briefing {
  strategy: string;
  /** On the floor's clock, in ISO form. */
  now: string;
  marketOpen: boolean;
  /** Costs, limits and what can be traded: the same from one cycle to the next. */
  mandate: string;
  account: string;
  /** Answers from the Inbox that it has not read, and requests still waiting there. */
  notes: string[];
}

/** A live account is settled first if it has fallen behind; a replay's always is, before its round opens. */
export async function currentBooks({ floor, accountId }: Seat, market: Market = marketOf(floor)): Promise<Books> {
  const books = await readBooks(accountId, floor.settings.costs);
  const isFresh = books.openOrders.length === 0 && market.now.getTime() - books.account.settledTo.getTime() < FRESH_MS;
  if (isReplay(floor) || isFresh) return books;
  await settleAccount(floor, accountId, market);
  return readBooks(accountId, floor.settings.costs);
}

export function balanceOf(books: Books): string {
  return describeBalance(books, growthAt(books.account, bookValue(books.book)));
}

export async function latestEntries(accountId: string, take: number): Promise<EntryRecord[]> {
  return (await db().ledgerEntry.findMany({ where: { accountId }, orderBy: { id: "desc" }, take })) as EntryRecord[];
}

export async function accountReport(seat: Seat, market?: Market): Promise<string> {
  const books = await currentBooks(seat, market);
  const latest = describeTransactions(await latestEntries(seat.accountId, ENTRIES_SHOWN), 0);
  return `${balanceOf(books)}\n${describeHoldings(books, HOLDINGS_SHOWN)}\nLatest transactions:\n${latest}`;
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

async function describeUniverse({ floor }: Seat, market: Market): Promise<string> {
  const { source } = floor.settings.market;
  if (source === "yahoo" || source === "massive") return "Any US stock or ETF can be traded.";
  const symbols = (await market.listings()).map((listing) => listing.symbol);
  const more = symbols.length > SYMBOLS_SHOWN ? " and more (see screen_stocks)" : "";
  return `Symbols: ${symbols.slice(0, SYMBOLS_SHOWN).join(" ")}${more}.`;
}

async function describeTerms(seat: Seat, market: Market): Promise<string> {
  const { limits, costs, symbols } = seat.floor.settings;
  if (!symbols) return `${describeMandate({ limits }, costs)}\n${await describeUniverse(seat, market)}`;
  if (!isReplay(seat.floor)) return describeMandate({ limits, symbols }, costs);
  // Naming a symbol before it lists would tell a replay the future.
  const quotes = await Promise.all(symbols.map((symbol) => market.quote(symbol)));
  return describeMandate({ limits, symbols: symbols.filter((_, index) => quotes[index]?.ok) }, costs);
}

export async function briefTrader(desk: Desk): Promise<Briefing> {
  const market = marketOf(desk.floor);
  const [account, mandate, notes] = await Promise.all([
    accountReport(desk, market),
    describeTerms(desk, market),
    isReplay(desk.floor) ? [] : inboxNotes(desk),
  ]);
  return {
    strategy: desk.trader.strategy,
    now: market.now.toISOString(),
    marketOpen: isMarketOpen(market.now),
    mandate,
    account,
    notes,
  };
}
