import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { parseHTML } from "linkedom";
import { test } from "vitest";
import { memoryServer } from "@/agents/tools/memory";
import { readableText } from "@/lib/web/readable";
import { useDatabase } from "@/tests/support/database";
import { toolsOf } from "@/tests/support/tools";
import { medianMs, report } from "./harness";

useDatabase();

const block = '<div><div><p>Revenue rose, margins held, and <a href="/a">the outlook</a> was raised.</p></div></div>';
const page = (body: string) => `<html><head><title>News</title></head><body>${body}</body></html>`;

async function longestStallMs(work: () => unknown) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  await work();
  delay.enable();
  await sleep(5);
  await work();
  await sleep(5);
  delay.disable();
  return delay.max / 1e6;
}

test.each([
  ["a 30 kB article", page(block.repeat(300))],
  ["a 100 kB article", page(block.repeat(1000))],
  ["a 5 MB page", page(block.repeat(50_000))],
  ["a page nested 250 deep", page(`${"<div>".repeat(250)}text`)],
  ["a page of 12,000 empty paragraphs", page("<p></p>".repeat(12_000))],
  ["a 5 MB paragraph", page(`<div><div><p>${"a, ".repeat(1_700_000)}`)],
])("fetch on %s", async (name, html) => {
  report({
    measure: `Longest stall of the worker reading ${name}`,
    value: await longestStallMs(() => readableText(html, new AbortController().signal)),
    unit: "ms",
    baseline: { name: "only building its DOM", value: await longestStallMs(() => parseHTML(html)) },
    target: { atMost: 250 },
  });
});

test("memory when full", async () => {
  const entity = (name: string) => ({
    name,
    entityType: "company",
    observations: Array.from({ length: 20 }, (_, index) => `${index} ${"fact ".repeat(59)}`),
  });
  const [fresh, full] = ["fresh", "full"].map((accountId) => toolsOf(memoryServer, { accountId }));
  for (let index = 0; index < 200; index += 1) await full.call("create_entities", { entities: [entity(`E${index}`)] });
  for (const [name, input] of Object.entries({
    create_entities: { entities: [entity("E1")] },
    search_nodes: { query: "E1" },
  })) {
    report({
      measure: `${name} on a full memory`,
      value: await medianMs(() => full.call(name, input)),
      unit: "ms",
      baseline: { name: "one entity", value: await medianMs(() => fresh.call(name, input)) },
    });
  }
});
