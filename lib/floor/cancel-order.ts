import { db } from "@/lib/db/client";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { describeOrder } from "@/lib/domain/sentences";
import { writeLog } from "@/lib/traces/log-lines";
import { lockAccounts, type OrderRecord } from "./books";
import type { Desk } from "./desk";
import { findSeat, floorNow, isReplay } from "./floors";
import { settleAccount } from "./settle";

/** Cancelling an order that is already cancelled gives the same answer, so a repeat after a crash is harmless. */
export async function cancelOrder(desk: Omit<Desk, "model" | "cycleId">, number: number): Promise<Result<string>> {
  const { floor, accountId } = desk;
  // An order whose price has been reached has filled, whether or not the books know it yet.
  if (!isReplay(floor)) await settleAccount(floor, accountId);
  return db().$transaction(async (tx) => {
    await desk.confirm(tx);
    await lockAccounts(tx, [accountId]);
    const order = await tx.order.findUnique({ where: { accountId_number: { accountId, number } } });
    if (!order) return refuse("not_found", `There is no order ${number}; get_holdings lists the open ones.`);
    if (order.status === "cancelled") return ok(order.outcome);
    if (order.status !== "open") return refuse("order_closed", `Order ${number} is already ${order.status}.`);
    const outcome = `Cancelled order ${number} (${describeOrder(order as OrderRecord)})`;
    await tx.order.update({ where: { id: order.id }, data: { status: "cancelled", outcome } });
    return ok(outcome);
  });
}

export async function cancelOrderAsOperator(traderId: string, number: number): Promise<Result<string>> {
  const seat = await findSeat(traderId);
  if (!seat.ok) return seat;
  const { floor, accountId } = seat.value;
  const cancelled = await cancelOrder({ ...seat.value, confirm: async () => {} }, number);
  if (!cancelled.ok) return cancelled;
  const line = { key: `${accountId}:cancel:${number}`, floorId: floor.id, traderId, at: floorNow(floor) };
  await writeLog(db(), [{ ...line, kind: "account", text: `${cancelled.value}, from Admin` }]);
  return cancelled;
}
