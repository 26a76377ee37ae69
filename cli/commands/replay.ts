import { db } from "@/lib/db/client";
import { dayOf, tradingDays } from "@/lib/domain/calendar";
import { formatUsd, usd } from "@/lib/domain/money";
import { startFloor, stopFloor } from "@/lib/floor/control";
import { estimateFloor } from "@/lib/floor/estimate";
import { readFloorFile } from "@/lib/floor/floor-file";
import { type FloorRecord, floorById } from "@/lib/floor/floors";
import { type FloorReport, floorReport } from "@/lib/floor/reports/report";
import type { TraderReport } from "@/lib/floor/reports/standings";
import { withRuleFiles } from "@/lib/floor/rules/files";
import { openOrUpdateFloor } from "@/lib/floor/setup";
import { accept, CommandRefused, type OutputOptions, print, tell, withDatabase } from "../command";
import { play } from "../play";
import { signed, tableOf } from "../table";

export async function run(file: string, options: OutputOptions): Promise<void> {
  const spec = accept(await readFloorFile(file));
  const { from, to } = spec;
  if (!from || !to) {
    throw new CommandRefused(`${file} is a live floor; give it from and to, or open it with start --floor.`);
  }
  await withDatabase(async () => {
    const floor = accept(await openOrUpdateFloor(accept(await withRuleFiles(spec, file))));
    if (floor.status !== "finished") await playFloor(floor, tradingDays(from, to));
    const report = accept(await floorReport(floor.name));
    print(options, report, describe(report));
    await tellOfFailures(floor.id);
    for (const { name, model, cycles, cyclesWithoutTools: idle } of report.traders) {
      if (idle > 0 && idle === cycles.completed) tell(`${name} called no tool in any cycle; check that ${model} can.`);
    }
    if (report.status === "finished") return;
    throw new CommandRefused(`${report.holdReason ?? "The replay was stopped."} Run it again to go on from here.`);
  });
}

async function playFloor({ id, name }: FloorRecord, days: string[]): Promise<void> {
  const { summary } = await estimateFloor(id);
  if (summary) tell(summary);
  await play({
    id,
    name,
    pollMs: 100,
    start: startFloor,
    async look() {
      const { clock, status, holdReason } = await floorById(id);
      const [today, running] = [clock ? dayOf(clock) : "", status === "running"];
      return { running, done: days.indexOf(today) + 1, total: days.length, note: (running && holdReason) || today };
    },
    async end(interrupted) {
      if (interrupted) accept(await stopFloor(name));
    },
  });
}

/** An outage must not be read as a trader's patience. */
async function tellOfFailures(floorId: string): Promise<void> {
  const where = { floorId, status: "failed" } as const;
  const last = await db().cycle.findFirst({ where, orderBy: { round: "desc" }, include: { trader: true } });
  if (last)
    tell(`Failed cycles: ${await db().cycle.count({ where })}. The last was ${last.trader.name}'s: ${last.error}`);
}

function rowOf({ name, model, value, returnPct, maxDrawdownPct, fills, modelCostUsd, cycles }: TraderReport): string[] {
  const all = cycles.completed + cycles.failed + cycles.interrupted;
  const figures = [formatUsd(usd(value)), signed(returnPct), signed(maxDrawdownPct), `${fills}`];
  return [
    name,
    model,
    ...figures,
    modelCostUsd === null ? "unknown" : formatUsd(usd(modelCostUsd)),
    `${cycles.completed}/${all}`,
  ];
}

function describe({ name, status, market, from, to, benchmark, traders }: FloorReport): string {
  const head = ["Trader", "Model", "Value", "Return", "Drawdown", "Fills", "Model cost", "Cycles completed"];
  const table = tableOf([head, ...traders.map(rowOf)], 2);
  const against = benchmark ? ["", `Benchmark (${benchmark.name}): ${signed(benchmark.returnPct)}`] : [];
  return [`${name}: ${status}. ${market}, ${from} to ${to}.`, "", table, ...against].join("\n");
}
