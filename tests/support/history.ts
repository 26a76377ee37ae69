import { db } from "@/lib/db/client";
import { type FloorRecord, floorNow, marketOf } from "@/lib/floor/floors";

/** Gives every account 1,000 buys with long reasons, spread over all the symbols. */
export async function addThousandTrades(floor: FloorRecord) {
  for (const { id: accountId } of await db().account.findMany({ where: { trader: { floorId: floor.id } } })) {
    const listings = await marketOf(floor).listings();
    const fill = { accountId, kind: "buy" as const, at: floorNow(floor), fees: 0n, note: "Why. ".repeat(200) };
    const figures = {
      cash: -1_234_567n,
      cost: 1_234_567n,
      quantity: 12_345n,
      price: 100_005_427n,
      marketPrice: 100_005_427n,
    };
    await db().ledgerEntry.createMany({
      data: Array.from({ length: 1000 }, (_, n) => ({
        ...fill,
        ...figures,
        key: `${n}`,
        symbol: listings[n % listings.length].symbol,
      })),
    });
  }
}
