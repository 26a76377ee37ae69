import { db, type Tx } from "@/lib/db/client";
import type { Cycle, Prisma } from "@/lib/db/generated/client";
import { cycleDesk, type Desk } from "./desk";
import { asFloor, asTrader, type FloorRecord, isReplay, modelOf } from "./floors";

export interface CycleOutcome {
  status: "completed" | "failed" | "interrupted";
  appraisal?: string;
  flag?: string;
  error?: string;
  toolCalls?: number;
  badToolCalls?: number;
}

export interface ClaimedCycle {
  cycle: Cycle;
  desk: Desk;
}

/** Opens a cycle for each trader that is neither paused nor still in one, and counts them. The floor must be locked. */
export async function openRound(tx: Tx, floor: FloorRecord, at: Date): Promise<number> {
  const round = floor.rounds + 1;
  const accounts = await tx.account.findMany({
    where: { archivedAt: null, trader: { floorId: floor.id, paused: false } },
    select: { id: true, trader: true, tallies: { select: { model: true, completed: true } } },
    orderBy: { trader: { seat: "asc" } },
  });
  const deadline = isReplay(floor) ? null : new Date(at.getTime() + floor.settings.limits.maxCycleSeconds * 1000);
  const newTallies: Prisma.TallyCreateManyInput[] = [];
  const cycles = accounts.map(({ id: accountId, trader, tallies }): Prisma.CycleCreateManyInput => {
    const model = modelOf(asTrader(trader).spec);
    if (!tallies.some((tally) => tally.model === model)) newTallies.push({ accountId, model });
    // Counting completed cycles means that a failed one is tried again in the same mode.
    const mode = tallies.reduce((sum, tally) => sum + tally.completed, 0) % 2 === 0 ? "trade" : "rebalance";
    return {
      id: `${trader.id}-${round}`,
      floorId: floor.id,
      traderId: trader.id,
      accountId,
      round,
      mode,
      model,
      at,
      deadline,
    };
  });
  if (newTallies.length > 0) await tx.tally.createMany({ data: newTallies });
  // The index that allows a trader one open cycle turns a second into a duplicate.
  const { count } = await tx.cycle.createMany({ data: cycles, skipDuplicates: true });
  if (count > 0) await tx.floor.updateMany({ where: { id: floor.id }, data: { rounds: round } });
  return count;
}

/** Makes this worker the only one that can act for a running cycle. */
export async function claimCycle(
  cycleId: string,
  workerId: string,
  promptVersion?: number,
): Promise<ClaimedCycle | undefined> {
  const [cycle] = await db().cycle.updateManyAndReturn({
    where: { id: cycleId, status: "running" },
    data: { workerId, promptVersion },
  });
  if (!cycle) return undefined;
  const [floor, trader] = await Promise.all([
    db().floor.findUniqueOrThrow({ where: { id: cycle.floorId } }),
    db().trader.findUniqueOrThrow({ where: { id: cycle.traderId } }),
  ]);
  const seat = { floor: asFloor(floor), trader: asTrader(trader), accountId: cycle.accountId };
  return { cycle, desk: cycleDesk(seat, cycle, workerId) };
}

async function finish(tx: Tx, where: Prisma.CycleWhereInput, outcome: CycleOutcome): Promise<number> {
  const { toolCalls = 0, badToolCalls = 0, ...data } = outcome;
  const ended = await tx.cycle.updateManyAndReturn({
    where,
    data: { ...data, endedAt: new Date() },
    select: { accountId: true, model: true },
  });
  for (const tally of ended) {
    await tx.tally.updateMany({
      where: tally,
      data: {
        [outcome.status]: { increment: 1 },
        toolCalls: { increment: toolCalls },
        badToolCalls: { increment: badToolCalls },
      },
    });
  }
  return ended.length;
}

/** False if the cycle had already ended or moved to another worker. With no worker named, any may end it. */
export async function endCycle(cycleId: string, workerId: string | null, outcome: CycleOutcome): Promise<boolean> {
  const where: Prisma.CycleWhereInput = workerId
    ? { status: "running", workerId }
    : { status: { in: ["running", "paused"] } };
  return (await db().$transaction((tx) => finish(tx, { id: cycleId, ...where }, outcome))) === 1;
}

export function interruptCycles(tx: Tx, where: Prisma.CycleWhereInput, error: string): Promise<number> {
  return finish(tx, { ...where, status: { in: ["running", "paused"] } }, { status: "interrupted", error });
}
