import { NextRequest } from "next/server";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { route } from "@/app/_http/route";
import { POST as signIn } from "@/app/api/session/route";
import { ok, refuse } from "@/lib/domain/result";
import { proxy } from "@/proxy";

const TOKEN = "a-token-for-this-test";
vi.stubEnv("FLOOR_ADMIN_TOKEN", TOKEN);
const ADMIN = { host: "localhost:3000", authorization: `Bearer ${TOKEN}` };

const page = (path, headers) => proxy(new NextRequest(`http://localhost:3000${path}`, { headers }));

async function post(handler, body, headers: object = ADMIN) {
  const request = new Request("http://localhost:3000/", { method: "POST", body, headers, duplex: "half" } as any);
  const response = await handler(request, { params: Promise.resolve({}) });
  return { status: response.status, cookie: response.headers.get("set-cookie"), ...(await response.json()) };
}

test.each([
  [{ host: "localhost:3000", "x-floor-peer": "::1" }, 200],
  [{ host: "127.0.0.1:3000", "x-floor-peer": "::ffff:127.0.0.1" }, 200],
  [{ host: "localhost.example", "x-floor-peer": "127.0.0.1" }, 307],
  [{ host: "localhost", "x-floor-peer": "192.0.2.7" }, 307],
  [{ host: "localhost", "x-floor-peer": "127.0.0.1", "x-forwarded-host": "floor.example" }, 307],
  [{ host: "floor.example", rsc: "1" }, 307],
  [{ host: "floor.example", authorization: `Bearer ${TOKEN}` }, 200],
])("a page asked for with %j answers %i", (headers, status) => {
  expect(page("/floors/demo", headers).status).toBe(status);
});

test("the sign-in link and the form set a cookie that holds no token and works in its place", async () => {
  const cookie = page(`/signin?token=${TOKEN}`, { host: "floor.example" }).headers.get("set-cookie")!;
  expect(cookie).toMatch(/HttpOnly; SameSite=Lax$/);
  expect(cookie).not.toContain(TOKEN);
  expect(await post(signIn, JSON.stringify({ token: ` ${TOKEN}\n` }), {})).toMatchObject({ status: 200, cookie });

  const browser = { host: "floor.example", cookie: `theme=dark; ${cookie.split(";")[0]}` };
  const change = route({}, async () => ok({}));
  expect(page("/", browser).status).toBe(200);
  expect((await post(change, "", { ...browser, origin: "https://floor.example" })).status).toBe(200);
  expect((await post(change, "", { ...browser, origin: "https://other.example" })).status).toBe(403);
  expect(page("/signin?token=wrong", { host: "floor.example" }).headers.get("set-cookie")).toBeNull();
});

const echo = route({ body: z.object({ note: z.string() }) }, async ({ body }) => ok({ ...body, cash: 12_500_000n }));

test("a body is parsed, and millionths are answered as decimals", async () => {
  expect(await post(echo, '{"note": "café 📈"}')).toMatchObject({ status: 200, note: "café 📈", cash: "12.5" });
});

test.each([
  ["broken JSON", "{note", 400, /not JSON/],
  ["the wrong shape", '{"note": {}}', 400, /note/],
  ["a NUL", '{"note": "a\\u0000"}', 400, /NUL/],
  ["a lone surrogate", '{"note": "\\ud83d"}', 400, /half of a character/],
  ["deep nesting", "[".repeat(200_000) + "]".repeat(200_000), 400, /not JSON/],
  ["no end", new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) }), 413, /1 MB/],
])("a body with %s is refused", async (_, body, status, message) => {
  expect(await post(echo, body)).toMatchObject({ status, error: { message: expect.stringMatching(message) } });
});

test("a refusal is mapped to its status, with no secret in it", async () => {
  const missing = route({}, async () => refuse("not_found", `No floor is named ${TOKEN}.`));
  expect(await post(missing, "")).toMatchObject({ status: 404, error: { message: "No floor is named [redacted]." } });
});
