import { test } from "vitest";
import { aNewsMarket, ask, deskScript, ended, plan, QUERIES } from "../agents/desks/research/support";
import { useDatabase } from "../support/database";
import { aFloor, useWorker } from "../support/engine";
import { useFakeModels } from "../support/fake-models";
import { medianMs, report } from "./harness";

useDatabase();
useWorker();
const fake = await useFakeModels();

test("five searches against one", async () => {
  const floor = (await aFloor(await aNewsMarket())).name;
  const timed = (queries: string[]) => {
    fake.script = deskScript({ planner: () => plan(queries), searcher: () => ({ text: "Noted.", delayMs: 2000 }) });
    return medianMs(async () => ended(await ask({ floor })), 3);
  };
  const baseline = { name: "one search", value: await timed(["AAPL"]) };
  const measure = "A research run with five searches of 2 s each";
  report({ measure, value: await timed(QUERIES), unit: "ms", baseline, target: { times: 1.25 } });
});
