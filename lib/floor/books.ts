// Between an account's rows and the pure book that lib/domain works on.
import { db, type Tx } from "@/lib/db/client";
import type * as Row from "@/lib/db/generated/client";
import type { Costs } from "@/lib/domain/floor-spec";
import type { Book, Entry, Position } from "@/lib/domain/ledger";
import type { Usd } from "@/lib/domain/money";
import type { Order, Standing } from "@/lib/domain/orders";

export type OrderRecord = Order & Omit<Row.Order, keyof Order>;
export type EntryRecord = Entry & Omit<Row.LedgerEntry, keyof Entry>;
export type PositionRecord = Position & Omit<Row.Position, keyof Position>;

export interface Books extends Standing {
  account: Row.Account;
  /** As they were loaded; `book` is the working copy. */
  positions: PositionRecord[];
  openOrders: OrderRecord[];
}

export async function lockAccounts(tx: Tx, accountIds: string[]): Promise<Row.Account[]> {
  return tx.$queryRaw<Row.Account[]>`
    SELECT * FROM "Account" WHERE id = ANY(${accountIds}) AND "archivedAt" IS NULL ORDER BY id FOR NO KEY UPDATE`;
}

export async function loadBooks(tx: Tx, accounts: Row.Account[], costs: Costs): Promise<Books[]> {
  const accountId = { in: accounts.map((account) => account.id) };
  const held = await tx.position.findMany({ where: { accountId, quantity: { gt: 0 } }, orderBy: { symbol: "asc" } });
  const orders = await tx.order.findMany({ where: { accountId, status: "open" }, orderBy: { number: "asc" } });
  return accounts.map((account) => {
    const positions = held.filter((row) => row.accountId === account.id) as PositionRecord[];
    const book: Book = { cash: account.cash as Usd, positions: new Map(positions.map((row) => [row.symbol, row])) };
    const openOrders = orders.filter((row) => row.accountId === account.id) as OrderRecord[];
    return { account, positions, book, openOrders, costs };
  });
}

/** For showing and planning; anything that writes takes the lock instead. */
export async function readBooks(accountId: string, costs: Costs): Promise<Books> {
  return db().$transaction(
    async (tx) => {
      const account = await tx.account.findUniqueOrThrow({ where: { id: accountId } });
      return (await loadBooks(tx, [account], costs))[0] as Books;
    },
    { isolationLevel: "RepeatableRead" },
  );
}

export async function openAccountIds(floorId: string): Promise<string[]> {
  const accounts = await db().account.findMany({
    where: { archivedAt: null, trader: { floorId } },
    select: { id: true },
  });
  return accounts.map((account) => account.id);
}
