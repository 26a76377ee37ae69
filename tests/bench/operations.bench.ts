import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { withSession } from "@/lib/db/session";
import { createDatabase } from "@/tests/support/database";
import { runCli, scratchFolder, startProduct } from "@/tests/support/product";
import { medianMs, report } from "./harness";
import { emptyNode, reportMemory } from "./memory";

async function timed<Value>(work: () => Promise<Value>) {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

test("start-up and memory", async () => {
  const baseline = { name: "an empty Node process", value: await medianMs(emptyNode) };
  report({
    measure: "--help",
    value: await medianMs(() => runCli(["--help"])),
    unit: "ms",
    baseline,
    target: { times: 3 },
  });

  const { value: product, ms } = await timed(async () => {
    const product = await startProduct();
    await (await fetch(product.url)).text();
    return product;
  });
  report({ measure: "First start to first page", value: ms, unit: "ms", baseline, target: { atMost: 3000 } });

  await vi.waitFor(
    async () => {
      await (await fetch(product.url)).text();
      const { traders } = await (await product.api("/api/floors/demo")).json();
      expect(traders[0].cycles.completed).toBeGreaterThan(20);
    },
    { timeout: 300_000, interval: 2000 },
  );
  await reportMemory("running the demo", product, "demo");
  await reportMemory("running the demo and its luck band", product, "demo", true);
  await product.stop();
});

test.each([30_000, 300_000])("backup and restore of %i spans", async (spans) => {
  const [source, target] = [await createDatabase(), await createDatabase("empty")];
  const insert = `INSERT INTO "Span" ("traceId", id, position, kind, name, "startedAt", output)
    SELECT n / 30, n, n, 'tool', 'x', now(), repeat(md5(n::text), 10) FROM generate_series(1, ${spans}) n`;
  const writing = await timed(() => withSession(source.url, (client) => client.query(insert)));
  const baseline = { name: "Postgres inserting them", value: writing.ms };
  const file = join(scratchFolder(), "floor.backup");
  for (const [command, { url }] of Object.entries({ backup: source, restore: target })) {
    const { value, ms } = await timed(() => runCli([command, file], { env: { DATABASE_URL: url } }));
    expect(value.code).toBe(0);
    report({ measure: `${command}, ${spans} spans`, value: ms, unit: "ms", baseline });
  }
  await Promise.all([source.drop(), target.drop()]);
});
