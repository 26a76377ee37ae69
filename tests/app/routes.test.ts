import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";

const TOKEN = "a-token-for-this-test";
vi.stubEnv("FLOOR_ADMIN_TOKEN", TOKEN);

const LOCAL = { host: "localhost:3000", "x-floor-peer": "127.0.0.1" };
const ADMIN = { ...LOCAL, authorization: `Bearer ${TOKEN}` };

// No database is connected, so a handler that got past its guard would answer 500.
const files = readdirSync("app", { recursive: true, encoding: "utf8" }).filter((file) => /\broute\.tsx?$/.test(file));
const handlers = [];
for (const file of files.filter((file) => !file.startsWith("_"))) {
  const exported = await import(resolve("app", file));
  for (const method of ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"].filter((name) => name in exported)) {
    const status = async (headers) => {
      const request = new Request("http://localhost:3000/", { method, headers });
      return (await exported[method](request, { params: Promise.resolve({}) })).status;
    };
    handlers.push({ name: `${method} ${file}`, reads: method === "GET" || method === "HEAD", status });
  }
}

test("the walk finds the routes", () => {
  expect(handlers.map(({ name }) => name)).toContain("DELETE api/session/route.ts");
});

describe.each(handlers.filter(({ reads }) => !reads))("$name", ({ status }) => {
  test("refuses no token, a wrong token and a foreign Origin", async () => {
    expect(await status(LOCAL)).toBe(401);
    expect(await status({ ...LOCAL, authorization: "Bearer wrong" })).toBe(401);
    for (const origin of ["https://elsewhere.example", "http://localhost:3001", "null"]) {
      expect(await status({ ...ADMIN, origin })).toBe(403);
    }
  });
});

test.each(handlers)("$name needs the token from anywhere but localhost", async ({ status }) => {
  expect(await status({ ...LOCAL, host: "floor.example" })).toBe(401);
  expect(await status({ ...LOCAL, "x-floor-peer": "192.0.2.7", "x-forwarded-for": "127.0.0.1" })).toBe(401);
  expect(await status({ ...LOCAL, "x-forwarded-for": "127.0.0.1, 192.0.2.7" })).toBe(401);
});
