import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, expect, test, vi } from "vitest";
import { describeSpan } from "@/lib/traces/gen-ai";
import { flushExports } from "@/lib/traces/otlp";
import { flushTraces, recordSpan } from "@/lib/traces/writer";
import { useDatabase } from "@/tests/support/database";
import { aFloor, cyclesOf, eventually, play, spansOf, standardCycle, useWorker } from "@/tests/support/engine";
import { useFakeModels } from "@/tests/support/fake-models";

useDatabase();
useWorker();
await useFakeModels(standardCycle);

const received: { url?: string; type?: string; key?: string; body: Buffer }[] = [];
let answers = true;
const collector = createServer(async (request, response) => {
  const { url, headers } = request;
  received.push({ url, type: headers["content-type"], key: headers.authorization, body: await buffer(request) });
  if (answers) response.end();
});
await once(collector.listen(0, "127.0.0.1"), "listening");
afterAll(() => collector.close().closeAllConnections());
const endpoint = `http://127.0.0.1:${(collector.address() as any).port}`;

/** Protobuf holds strings and ids as they are. */
const timesSent = (bytes: string | Buffer) =>
  Buffer.concat(received.map(({ body }) => body))
    .toString("latin1")
    .split(Buffer.from(bytes).toString("latin1")).length - 1;
const traceIdOf = (id: string) => createHash("sha256").update(id).digest().subarray(0, 16);

async function aCycle() {
  const [cycle] = await cyclesOf(await play(await aFloor()));
  expect(cycle.status).toBe("completed");
  return cycle;
}

test("once an endpoint is set, each span goes there once, without its content", async () => {
  const before = await aCycle();
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint);
  vi.stubEnv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20collector-key");
  const cycle = await aCycle();
  const spans = await spansOf(cycle);
  await eventually(() => timesSent(traceIdOf(cycle.id))).toBe(spans.length);
  expect(received[0]).toMatchObject({ url: "/v1/traces", type: "application/x-protobuf", key: "Basic collector-key" });
  const names = ["invoke_workflow Trade cycle", "invoke_agent Researcher", "execute_tool buy_shares", "chat m"];
  expect(names.map(timesSent)).toEqual([1, 1, 1, 7]);
  expect(timesSent("gen_ai.usage.input_tokens")).toBe(7);
  expect(["AAPL", traceIdOf(before.id)].map(timesSent)).toEqual([0, 0]);

  // As a resumed run would.
  const { startedAt } = cycle;
  recordSpan({ traceId: cycle.id, id: "0", position: 0, kind: "trace", name: "Again", startedAt, endedAt: startedAt });
  await flushTraces();
  await flushExports();
  expect(timesSent(traceIdOf(cycle.id))).toBe(spans.length);
});

test("cycles go on while the collector hangs", async () => {
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint);
  answers = false;
  const cycle = await aCycle();
  await eventually(() => timesSent(traceIdOf(cycle.id))).toBeGreaterThan(0);
  const next = await aCycle();
  expect(timesSent(traceIdOf(next.id))).toBe(0);
});

test("a model call is described in the conventions' words", () => {
  const call = { name: "xai/grok/mini", input: "Hi", inputTokens: 10, outputTokens: 2, cost: 1500 };
  expect(describeSpan({ traceId: "t", id: "1", position: 1, kind: "model", startedAt: new Date(), ...call })).toEqual({
    name: "chat grok/mini",
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "x_ai",
      "gen_ai.request.model": "grok/mini",
      "gen_ai.usage.input_tokens": 10,
      "gen_ai.usage.output_tokens": 2,
      "gen_ai.input.messages": '[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]',
      "trading_floor.cost_usd": 0.0015,
    },
  });
});
