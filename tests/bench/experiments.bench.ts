import { test } from "vitest";
import { db } from "@/lib/db/client";
import { armsIn, armsOf } from "@/lib/experiments/matrix";
import { anExperiment, free, reportOf } from "../lib/experiments/support";
import { useDatabase } from "../support/database";
import { useFakeModels } from "../support/fake-models";
import { medianMs, report } from "./harness";

useDatabase();
await useFakeModels();

const COUNTS = { cyclesCompleted: 5, cyclesFailed: 0, figuresQuoted: 9, figuresFound: 8, fills: 4, unfound: [] };

test("the report of the largest experiment", async () => {
  const experiment = await anExperiment({
    floor: { market: { source: "simulated" }, from: "2021-01-04", to: "2025-12-31" },
    models: Array.from({ length: 12 }, (_, index) => free(`m${index}`)),
    personas: ["warren", "george", "ray", "kathy"],
    periods: 50,
    repeats: 2,
  });
  const where = { experimentId: experiment.id };
  for (const { floorId, period, repeat } of await db().trial.findMany({ where })) {
    const runs = armsIn(armsOf(experiment.spec), repeat).map((_, seat) => {
      const returnPct = 5 * Math.sin(seat * period + repeat);
      return {
        ...COUNTS,
        seat,
        traderId: `${floorId} ${seat}`,
        returnPct,
        netReturnPct: returnPct,
        modelCostUsd: "0.1",
      };
    });
    const outcome = { floor: floorId, promptVersions: [1], runs };
    await db().trial.update({ where: { floorId }, data: { status: "scored", outcome } });
  }
  report({
    measure: "Report of an experiment of 4,850 runs and 84 comparisons",
    value: await medianMs(() => reportOf(experiment)),
    unit: "ms",
    baseline: { name: "reading its rows", value: await medianMs(() => db().trial.findMany({ where })) },
  });
});
