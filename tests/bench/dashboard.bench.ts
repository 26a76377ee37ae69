import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "simple-statistics";
import { expect, onTestFinished, test } from "vitest";
import { connect, db, disconnect, pool } from "@/lib/db/client";
import { sessionOn, tradingDays } from "@/lib/domain/calendar";
import { floorSchema } from "@/lib/domain/floor-spec";
import { stopFloor } from "@/lib/floor/control";
import { openFloor } from "@/lib/floor/setup";
import { writeLog } from "@/lib/traces/log-lines";
import { useBrowser } from "@/tests/support/browser";
import { readEvents } from "@/tests/support/events";
import { startProduct } from "@/tests/support/product";
import { medianMs, report } from "./harness";

const browser = useBrowser();

// Each cycle has 5 fills, 50 spans and 25 log lines. The ledger's trigger is off, so these books do not add up.
const HISTORY = (floorId, rounds) => `
  SET LOCAL session_replication_role = replica;
  INSERT INTO "Cycle" (id, "floorId", "traderId", "accountId", round, mode, model, status, at, "endedAt", appraisal)
  SELECT t.id || '-' || round, t."floorId", t.id, a.id, round, 'trade', 'rule/value', 'completed',
    timestamptz '2025-01-02 15:00Z' + round * interval '100 min', now(), 'Held on.'
  FROM generate_series(1, ${rounds}) round, "Trader" t JOIN "Account" a ON a."traderId" = t.id
  WHERE t."floorId" = '${floorId}';
  CREATE TEMP VIEW step AS SELECT c.*, n FROM "Cycle" c, generate_series(1, 50) n WHERE "floorId" = '${floorId}';
  INSERT INTO "Span" ("traceId", id, "parentId", position, kind, name, "startedAt", "endedAt", input)
  SELECT id, n, nullif(1, n), n, 'tool', 'buy_shares', now(), now(), '{}' FROM step;
  INSERT INTO "LogLine" (key, "floorId", "traderId", "traceId", kind, text, at)
  SELECT id || ':' || n, "floorId", "traderId", id, 'tool', 'Looking up JPM', at FROM step WHERE n <= 25 ORDER BY round;
  INSERT INTO "LedgerEntry" ("accountId", key, kind, at, symbol, cash, quantity, cost, price, "marketPrice", fees, "cycleId")
  SELECT "accountId", id || ':' || n, 'buy', at, 'JPM', -1, 1, 1, 1, 1, 0, id FROM step WHERE n <= 5 ORDER BY round;
  INSERT INTO "Order" (id, "accountId", number, key, side, symbol, quantity, reserved, notional, rationale, status,
    outcome, "placedAt", "basisAt", "expiresAt", "cycleId")
  SELECT id || ':' || n, "accountId", round * 5 + n, id || ':' || n, 'buy', 'JPM', 1, 0, 1, 'Cheap.', 'filled', 'Filled.',
    at, at, at, id FROM step WHERE n <= 5;
  DROP VIEW step`;

async function floorWithHistory(name, rounds, to) {
  const traders = ["Ann", "Bo", "Cy", "Di"].map((name) => ({ name, rule: "value" }));
  const spec = floorSchema.parse({ name, market: { source: "simulated" }, from: "2025-01-02", to, traders });
  const floor = ((await openFloor(spec)) as any).value;
  const accounts = await db().account.findMany({ where: { trader: { floorId: floor.id } } });
  await pool().query(`BEGIN; ${HISTORY(floor.id, rounds)}; COMMIT; ANALYZE`);
  const data = [floor, ...accounts].flatMap(({ id }, seat) =>
    tradingDays("2025-01-02", to).map((day, index) => {
      const growth = 1 + Math.sin(index / (7 + seat)) / 10;
      return { seriesId: id, day, value: 0, growth, lowGrowth: growth, highGrowth: growth };
    }),
  );
  await db().dailyValue.createMany({ data });
  await db().floor.update({ where: { id: floor.id }, data: { valuedAt: sessionOn(to).close } });
  return { floor, account: accounts[0] };
}

async function quietProduct() {
  const product = await startProduct();
  connect(product.databaseUrl);
  onTestFinished(async () => {
    await disconnect();
    await product.stop();
  });
  await stopFloor("demo");
  return product;
}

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
