import { expect, test, vi } from "vitest";
import { loadDotenv, parseDotenv } from "@/lib/system/dotenv";
import { readEnv } from "@/lib/system/env";
import { fileOf, utf16 } from "@/tests/support/files";

test.each([
  "A_KEY=s#1=",
  "  a_key = s#1=   # mine",
  'export A_KEY="s#1=" # mine',
  "set A_KEY='s#1='",
  '$env:A_KEY = "s#1="',
  "A_KEY: s#1=",
  "A_KEY=“s#1=”",
  "A_KEY\u00a0=\u00a0s#1=\u200b",
  "```\n# Keys\nA_KEY=s#1=\nA_KEY=\nB= # later\n```",
])("reads %j", (text) => {
  expect(parseDotenv(text, ".env")).toEqual({ ok: true, value: { A_KEY: "s#1=" } });
});

test.each([
  ["A=1\nhunter2", ".env, line 2: write NAME=value"],
  ['A="hunter2\nB=2', ".env, line 1: the value of A opens a quote"],
  ['A="hunter2\nB="2"', ".env, line 1: the value of A opens a quote"],
  ["A=1\n\nA=hunter2", ".env, line 3: A is set twice"],
])("refuses %j without showing a value", (text, message) => {
  const result = parseDotenv(text, ".env");
  expect(result).toMatchObject({ refusal: { message: expect.stringContaining(message) } });
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

test("loads a file that PowerShell wrote, under what the environment holds", async () => {
  vi.stubEnv("SET_ALREADY", "kept");
  vi.stubEnv("NOT_YET", "");
  await loadDotenv(fileOf(".env", utf16('SET_ALREADY=lost\r\nNOT_YET="two\r\nlines"\r\n')));
  expect([readEnv("SET_ALREADY"), readEnv("NOT_YET")]).toEqual(["kept", "two\nlines"]);
});

test("a mistyped setting of ours is refused, with the nearest", () => {
  expect(parseDotenv("FLOOR_DAILY_BUDGET=5", ".env")).toMatchObject({
    refusal: { message: ".env, line 1: FLOOR_DAILY_BUDGET is not a setting; the nearest is FLOOR_DAILY_BUDGET_USD." },
  });
});
