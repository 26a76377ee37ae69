import { expect, test } from "vitest";
import { startWorker } from "@/agents/worker/worker";
import { GET } from "@/app/api/health/route";
import { useDatabase } from "@/tests/support/database";

useDatabase();

async function health() {
  const request = new Request("http://localhost/api/health", { headers: { host: "localhost" } });
  const response = await GET(request, { params: Promise.resolve({}) });
  return [response.status, await response.json()];
}

test("health is good while a worker runs, and knows when it has gone", async () => {
  const worker = await startWorker();
  expect(await health()).toEqual([200, { status: "ok", database: true, workers: 1 }]);
  await worker.stop();
  await expect.poll(health).toEqual([503, { status: "no_worker", database: true, workers: 0 }]);
});
