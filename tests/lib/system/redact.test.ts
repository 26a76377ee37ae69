import { expect, test, vi } from "vitest";
import { adminToken } from "@/lib/system/admin-token";
import { fillEnv, readEnv } from "@/lib/system/env";
import { redact } from "@/lib/system/redact";

fillEnv({
  OPENAI_API_KEY: "sk-planted-1",
  XAI_API_KEY: "sk-planted-1-and-more",
  GEMINI_API_KEY: 'odd"key/with+signs',
  OLLAMA_API_KEY: "ollama",
  DATABASE_URL: "postgres://floor:p%40ss-w0rd!@db:5432/floor",
  OTHER_URL: "postgres://postgres:postgres@db/floor",
});

test.each([
  ["a key", "Bad key sk-planted-1, sk-planted-1.", "Bad key [redacted], [redacted]."],
  ["a key that holds another", "sk-planted-1-and-more", "[redacted]"],
  ["a key inside JSON", '{"key":"odd\\"key/with+signs"}', '{"key":"[redacted]"}'],
  ["a key inside an address", "?key=odd%22key%2Fwith%2Bsigns", "?key=[redacted]"],
  ["the database's password", "floor:p%40ss-w0rd!@db or p@ss-w0rd!", "floor:[redacted]@db or [redacted]"],
  ["no ordinary word", "ollama talks to postgres", "ollama talks to postgres"],
])("takes out %s", (_story, text, clean) => {
  expect(redact(text)).toBe(clean);
});

test("takes out a key that was set later, once it has been read", () => {
  vi.stubEnv("LATE_API_KEY", "late-planted-key");
  expect(redact(readEnv("LATE_API_KEY")!)).toBe("[redacted]");
});

test("the generated admin token stays the same and is taken out", () => {
  const token = adminToken();
  expect(adminToken()).toBe(token);
  expect(redact(`/signin?token=${token}`)).toBe("/signin?token=[redacted]");
});
