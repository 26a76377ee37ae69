import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, test } from "vitest";
import { VIEWS } from "@/lib/analyst/views";
import { databaseUrl, pool } from "@/lib/db/client";
import { connect, disconnect } from "@/lib/db/connect";
import { quantTeam } from "@/tests/fakes/quant-team";
import { free } from "@/tests/lib/experiments/support";
import { createDatabase } from "@/tests/support/database";
import { aFloor } from "@/tests/support/engine";
import { useFakeModels } from "@/tests/support/fake-models";
import { runCli, scratchFolder } from "@/tests/support/product";
import { hasSharedData, sharedData } from "@/tests/support/shared-data";
import { compare, medianMs } from "./harness";
import { floorWithHistory, scoredExperiment } from "./history";

const fake = await useFakeModels(quantTeam());
const env = () => ({ ...fake.env, DATABASE_URL: databaseUrl() });

afterAll(disconnect);

async function useOwnDatabase() {
  await disconnect();
  connect((await createDatabase()).url);
}

/** One run, from the start of the process to its end. */
async function commandMs(...args: string[]) {
  const start = performance.now();
  const { code, stderr } = await runCli(args, { env: env() });
  expect(code, stderr).toBe(0);
  return performance.now() - start;
}

async function timeMcp(traceId) {
  const client = new Client({ name: "bench", version: "1" });
  const program = { command: process.execPath, args: [resolve("dist/cli.js"), "mcp"], cwd: scratchFolder() };
  const start = performance.now();
  await client.connect(new StdioClientTransport({ ...program, env: { ...(process.env as object), ...env() } }));
  const times = { "mcp, to its first answer": performance.now() - start };
  const callMs = (name, args) =>
    medianMs(async () => {
      const { isError, content } = await client.callTool({ name, arguments: args });
      expect(isError, JSON.stringify(content)).toBeFalsy();
    }, 3);
  for (const tool of ["list_floors", "get_floor", "get_leaderboard", "list_cycles", "get_trace"]) {
    times[tool] = await callMs(tool, { floor: "year", traceId });
  }
  for (const { name } of VIEWS) {
    times[`run_sql over all of ${name}`] = await callMs("run_sql", { sql: `SELECT count(v) FROM ${name} v` });
  }
  const sql = `SELECT * FROM spans WHERE cycle_id = '${traceId}'`;
  times["run_sql over one cycle's spans"] = await callMs("run_sql", { sql });
  await client.close();
  return times;
}

async function timeAtSize(size) {
  await useOwnDatabase();
  const { account } = await floorWithHistory("year", 250 * size, "2025-12-31");
  await pool().query(`INSERT INTO "ModelCall" (id, key, "traceId", model, day, outcome, bound, cost, assumed, "startedAt", "endedAt")
    SELECT gen_random_uuid(), id || n, id, 'local/a', '2025-01-02', 'answered', 9, 1, false, at, at
    FROM "Cycle", generate_series(1, 7) n; ANALYZE "ModelCall"`);
  for (let made = 0; made < 5 * size; made++) await aFloor();
  const floor = { market: { source: "simulated" }, from: "2021-01-04", to: "2025-12-31" };
  const matrix = { floor, models: ["a", "b", "c"].map(free), personas: ["warren", "ray"], periods: 6 * size };
  const { name } = await scoredExperiment(matrix);
  const file = join(scratchFolder(), "experiment.json");
  writeFileSync(file, JSON.stringify({ name: "next", ...matrix }));

  const times = {};
  for (const what of ["ledger", "values", "metrics", "traces"]) {
    times[`export ${what}`] = await commandMs("export", what, "--floor", "year", "--out", ".");
  }
  for (const what of ["runs", "verdicts"]) {
    times[`export ${what}`] = await commandMs("export", what, "--experiment", name, "--out", ".");
  }
  for (const command of ["audit", "doctor"]) times[command] = await commandMs(command);
  times["experiment --estimate"] = await commandMs("experiment", file, "--estimate");
  return { ...times, ...(await timeMcp(`${account.traderId}-1`)) };
}

// The usual size: a year of 1,000 cycles, 5,000 fills and 50,000 spans, 5 more floors, and an experiment of 6 periods.
test("ten times the usual history", async () => {
  const usual = await timeAtSize(1);
  compare(await timeAtSize(10), "ten times the history", usual, "the usual", 10);
});

test.skipIf(!hasSharedData)("a whole quant run", async () => {
  await useOwnDatabase();
  async function timeOn(dataset, prices) {
    await commandMs("import", sharedData(`market/${dataset}`), "--name", dataset, "--prices", prices);
    return { quant: await commandMs("quant", "Buy winners.", "--dataset", dataset) };
  }
  const small = await timeOn("dow20-2025", "raw");
  compare(await timeOn("us-2019-2026", "adjusted"), "112,472 bars", small, "3,296 bars", 10);
});
