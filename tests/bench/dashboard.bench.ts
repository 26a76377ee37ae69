import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "simple-statistics";
import { expect, test } from "vitest";
import { db } from "@/lib/db/client";
import { writeLog } from "@/lib/traces/log-lines";
import { useBrowser } from "@/tests/support/browser";
import { readEvents } from "@/tests/support/events";
import { medianMs, report } from "./harness";
import { floorWithHistory, quietProduct } from "./history";

const browser = useBrowser();

test("pages and API calls after a million spans and 100,000 fills", async () => {
  const product = await quietProduct();
  async function timeAll({ floor, account }) {
    const paths = {
      "Floor page": `/floors/${floor.name}`,
      "Trader page": `/traders/${account.traderId}`,
      "Trader page, ledger": `/traders/${account.traderId}?tab=ledger`,
      "Trader page, orders": `/traders/${account.traderId}?tab=orders`,
      "Cycle page": `/cycles/${account.traderId}-1`,
      Report: `/api/floors/${floor.name}`,
      "Curves with markers": `/api/floors/${floor.name}/curves?account=${account.id}`,
    };
    const times = {};
    for (const [measure, path] of Object.entries(paths)) {
      times[measure] = await medianMs(async () => {
        const response = await product.api(path);
        await response.text();
        expect(response.status).toBe(200);
      }, 25);
    }
    return times;
  }
  const young = await floorWithHistory("young", 20, "2025-01-10");
  await timeAll(young);
  const baseline = await timeAll(young);
  const old = await timeAll(await floorWithHistory("old", 5000, "2025-12-31"));
  const beside = await timeAll(young);
  for (const [measure, value] of Object.entries<number>(baseline)) {
    const row = { unit: "ms", baseline: { name: "a new floor", value }, target: { times: 2 } };
    report({ ...row, measure: `${measure}, 1,000,000 spans and 100,000 fills`, value: old[measure] });
    report({ ...row, measure: `${measure}, a small floor beside that one`, value: beside[measure] });
  }
});

test("event to pixel with 100 viewers", async () => {
  const product = await quietProduct();
  const { floor, account } = await floorWithHistory("watched", 20, "2025-01-10");
  const { page } = await browser.open(`${product.url}/floors/watched`);
  // A line's text is the time at which it was written. A task queued in an animation frame runs after its paint.
  await page.evaluate(`
    window.delays = [];
    new MutationObserver((changes) => {
      const written = changes.flatMap((change) => [...change.addedNodes]).map((node) => /sent (\\d+)/.exec(node.textContent)?.[1]);
      requestAnimationFrame(() => setTimeout(() => delays.push(...written.filter(Boolean).map((at) => Date.now() - at))));
    }).observe(document.querySelector("main"), { childList: true, subtree: true });`);

  async function slowestOfTwenty(lines) {
    for (let sent = 0; sent < lines; sent++) {
      const line = { key: randomUUID(), floorId: floor.id, traderId: account.traderId, at: new Date() };
      await writeLog(db(), [{ ...line, kind: "tool", text: `sent ${Date.now()}` }]);
      await sleep(50);
    }
    await page.waitForFunction(`delays.length >= ${lines}`);
    return quantile(await page.evaluate("delays.splice(0)"), 0.95);
  }

  await slowestOfTwenty(20);
  const baseline = { name: "one viewer", value: await slowestOfTwenty(100) };
  const others = await Promise.all(
    Array.from({ length: 99 }, async () => readEvents((await product.api("/api/floors/watched/events")).body!)),
  );
  const value = await slowestOfTwenty(100);
  report({
    measure: "Event to pixel, 95th percentile, 100 viewers",
    value,
    unit: "ms",
    baseline,
    target: { atMost: 200 },
  });
  for (const viewer of others) {
    expect(viewer.texts()).toHaveLength(100);
    await viewer.close();
  }
});
