import { db } from "@/lib/db/client";
import type { AccountFacts } from "@/lib/domain/account-summary";
import { growthAt } from "@/lib/domain/growth";
import { bookValue, type Entry } from "@/lib/domain/ledger";
import type { OrderInput } from "@/lib/domain/order-request";
import type { Result } from "@/lib/domain/result";
import { isBlind } from "./blind";
import { blindBroker } from "./blind-broker";
import type { EntryRecord } from "./books";
import { cancelOrder } from "./cancel-order";
import type { Cause, Desk } from "./desk";
import { type OrderOutcome, type PlaceOptions, placeOrder, type Sizing, sizeOrder } from "./place-order";
import { currentBooks } from "./settle";
import { changeStrategy, currentStrategy, type StrategyChange } from "./strategy";

/** An account as a trader's tools reach it: the real one, the real one in disguise, or a scratch copy. */
export interface Broker {
  facts(): Promise<AccountFacts>;
  /** The latest, newest first. */
  entries(count: number): Promise<Entry[]>;
  strategy(): Promise<string>;
  place(order: OrderInput, cause: Cause, options?: PlaceOptions): Promise<OrderOutcome>;
  size(order: OrderInput): Promise<Sizing>;
  cancel(number: number): Promise<Result<string>>;
  changeStrategy(change: StrategyChange, cause: Cause): Promise<Result<{ pending: boolean; message: string }>>;
}

export function realBroker(desk: Desk): Broker {
  return {
    async facts() {
      const books = await currentBooks(desk);
      return { ...books, growth: growthAt(books.account, bookValue(books.book)), peakGrowth: books.account.peakGrowth };
    },
    entries: async (take) =>
      (await db().ledgerEntry.findMany({
        where: { accountId: desk.accountId },
        orderBy: { id: "desc" },
        take,
      })) as EntryRecord[],
    strategy: () => currentStrategy(desk.trader.id),
    place: (order, cause, options) => placeOrder(desk, order, cause, options),
    size: (order) => sizeOrder(desk, order),
    cancel: (number) => cancelOrder(desk, number),
    changeStrategy: (change, cause) => changeStrategy(desk, change, cause),
  };
}

export function brokerAt(desk: Desk): Broker {
  return isBlind(desk) ? blindBroker(realBroker(desk), desk) : realBroker(desk);
}
