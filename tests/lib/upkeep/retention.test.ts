import { DBOS } from "@dbos-inc/dbos-sdk";
import { expect, onTestFinished, test } from "vitest";
import { databaseUrl, db } from "@/lib/db/client";
import { applyRetention } from "@/lib/upkeep/retention";
import { useDatabase } from "@/tests/support/database";
import { writeBooks } from "./books";

useDatabase();

const today = new Date();
const inDays = (days) => new Date(today.getTime() + days * 86_400_000);

test("detail goes after 30 days; the books and a paused cycle's steps stay", async () => {
  await writeBooks(databaseUrl());
  const span = (traceId, id, startedAt) => ({ traceId, id, startedAt, position: 0, kind: "tool" as const, name: "x" });
  await db().span.createMany({
    data: [
      span("done", "1", today),
      span("done", "2", inDays(5)),
      span("held", "1", today),
      span("new", "1", inDays(5)),
    ],
  });
  const line = (key, loggedAt) => ({ key, loggedAt, kind: "tool" as const, text: "x", at: new Date(0) });
  const oldLines = Array.from({ length: 4500 }, (_, index) => line(`old ${index}`, today));
  await db().logLine.createMany({ data: [...oldLines, line("new", inDays(5))] });
  await db().valuation.createMany({
    data: [today, inDays(5)].map((at) => ({ seriesId: "a", at, value: 1n, growth: 1 })),
  });
  const workflow = DBOS.registerWorkflow(() => DBOS.runStep(async () => 1, { name: "step" }), { name: "cycle" });
  DBOS.setConfig({ name: "retention", systemDatabaseUrl: databaseUrl(), logLevel: "error" });
  await DBOS.launch();
  onTestFinished(() => DBOS.shutdown());
  for (const workflowID of ["done", "held"]) await (await DBOS.startWorkflow(workflow, { workflowID })()).getResult();

  expect(await applyRetention(inDays(29))).toEqual({
    spans: 0,
    logLines: 0,
    valuations: 0,
    modelCalls: 0,
    pushes: 0,
    workflows: 0,
  });
  expect(await applyRetention(inDays(31))).toEqual({
    spans: 2,
    logLines: 4500,
    valuations: 1,
    modelCalls: 0,
    pushes: 0,
    workflows: 1,
  });

  expect((await db().span.findMany()).map(({ traceId }) => traceId).sort()).toEqual(["held", "new"]);
  expect(await db().$queryRaw`SELECT workflow_uuid AS id FROM dbos.operation_outputs`).toEqual([{ id: "held" }]);
  expect([await db().ledgerEntry.count(), await db().cycle.count(), await db().logLine.count()]).toEqual([2, 2, 1]);
});
