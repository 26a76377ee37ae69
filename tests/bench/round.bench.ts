import { Agent, OpenAIChatCompletionsModel, Runner, tool } from "@openai/agents";
import OpenAI from "openai";
import { median } from "simple-statistics";
import { expect, test } from "vitest";
import { z } from "zod";
import { addTradingDays } from "@/lib/domain/calendar";
import { PERSONA_IDS } from "@/lib/domain/floor-spec";
import { useDatabase } from "../support/database";
import { aFloor, cyclesOf, FREE_MODEL, modelTrader, play, standardCycle, useWorker } from "../support/engine";
import { useFakeModels } from "../support/fake-models";
import { addThousandTrades } from "../support/history";
import { medianMs, report } from "./harness";

useDatabase();
useWorker();
const fake = await useFakeModels(standardCycle);

const FROM = "2025-03-03";
const ROUNDS = 60;

/** From one round's opening to the next, so the day's settling and valuing count as well. */
async function msPerRound(traders: number, rounds: number) {
  const roster = Array.from({ length: traders }, (_, n) =>
    modelTrader(`T${n}`, { price: { input: 0.01, output: 0.01 } }),
  );
  const floor = await play(await aFloor({ from: FROM, to: addTradingDays(FROM, rounds), traders: roster }), 600_000);
  const cycles = await cyclesOf(floor);
  expect(new Set(cycles.map((cycle) => cycle.status))).toEqual(new Set(["completed"]));
  const opened = cycles.filter((_, index) => index % traders === 0).map((cycle) => cycle.startedAt.getTime());
  return median(
    opened
      .slice(1)
      .map((at, index) => at - opened[index])
      .slice(Math.floor(rounds / 2)),
  );
}

function bareRound() {
  const model = new OpenAIChatCompletionsModel(new OpenAI({ baseURL: fake.env.LOCAL_BASE_URL, apiKey: "unused" }), "m");
  const plain = (name: string) =>
    tool({ name, description: name, parameters: z.object({ symbol: z.string().optional() }), execute: () => "Done." });
  const researcher = new Agent({ name: "Researcher", instructions: "You are a trader's researcher.", model });
  const research = researcher.asTool({
    toolName: "research",
    toolDescription: "Research.",
    parameters: z.object({ question: z.string() }),
  });
  const tools = [research, ...["lookup_share_price", "buy_shares", "sell_shares", "push"].map(plain)];
  const trader = new Agent({ name: "Trader", instructions: "You trade.", model, tools });
  const runner = new Runner({ tracingDisabled: true });
  return () => Promise.all([1, 2, 3, 4].map(() => runner.run(trader, "Trade.")));
}

test("the standard round", async () => {
  const round = bareRound();
  await round();
  expect(fake.requests).toHaveLength(28);
  fake.recording = false;
  const value = await msPerRound(4, ROUNDS);
  await medianMs(round, ROUNDS / 2);
  const baseline = { name: "the bare Agents SDK", value: await medianMs(round, ROUNDS / 2) };
  report({ measure: "Standard round, warm", value, unit: "ms", baseline, target: { times: 5 } });
});

test("bytes sent", async () => {
  async function kilobytes(prepare: (floor) => unknown) {
    Object.assign(fake, { recording: true, requests: [] });
    const floor = await aFloor({ traders: PERSONA_IDS.map((persona) => ({ name: persona, persona, ...FREE_MODEL })) });
    await prepare(floor);
    await play(floor);
    expect(fake.requests).toHaveLength(28);
    return fake.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;
  }
  const baseline = { name: "new accounts", value: await kilobytes(() => {}) };
  const value = await kilobytes(addThousandTrades);
  report({
    measure: "Sent to models in a round after 1,000 trades",
    value,
    unit: "kB",
    baseline,
    target: { atMost: 350 },
  });
});

test("a hundred traders", async () => {
  fake.recording = false;
  fake.script = async (asked) => {
    const reply = await standardCycle(asked);
    return { ...(typeof reply === "string" ? { text: reply } : reply), delayMs: 1000 };
  };
  const value = await msPerRound(100, 2);
  const baseline = { name: "the model's own time", value: 7000 };
  report({ measure: "Round of 100 traders, 1 s a reply", value, unit: "ms", baseline, target: { times: 1.5 } });
});
