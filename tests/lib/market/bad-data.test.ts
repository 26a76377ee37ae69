import { expect, test } from "vitest";
import { findBadBars } from "@/lib/market/bad-data";
import { hasSharedData } from "../../support/shared-data";
import { barsFrom, replayOver, sharedBars, sharedRows } from "./support";

const faults = (prices, splits = []) => {
  const bars = barsFrom("2025-03-03", prices);
  const held = findBadBars("X", bars, splits);
  return bars.map(({ day }) => held.find((item) => item.day === day)?.fault[0] ?? ".").join("");
};

// A letter a day: missing, inconsistent or impossible, stray, unreported split.
test.each([
  { story: "a null or zero bar", prices: [100, 0, [100, 101, 99, Number.NaN], -5, 100], want: ".mmm." },
  { story: "a high below the low", prices: [100, [100, 99, 101, 100], 100], want: ".i." },
  { story: "a close above the high", prices: [100, [100, 101, 99, 102], 100], want: ".i." },
  { story: "a high rounded a cent below the close", prices: [100, [100, 101, 99, 101.01]], want: ".." },
  { story: "a day in cents", prices: [100, 10_000, 101], want: ".i." },
  { story: "a wild high", prices: [100, [100, 1000, 99, 100], 100], want: ".s." },
  { story: "a wild close", prices: [100, [100, 1000, 99, 1000], 100], want: ".i." },
  { story: "a low at half the price", prices: [100, [100, 101, 50, 100], 100], want: ".s." },
  { story: "a stray opening print", prices: [100, [200, 200, 99, 100], 100], want: ".u." },
  { story: "a stray close, which must not freeze the next day", prices: [100, [100, 300, 99, 300], 100], want: "..." },
  { story: "a fall of 40%", prices: [100, 60, 61], want: "..." },
  { story: "a wild day that opens at half the price", prices: [100, [50, 58, 41, 45], 44], want: "..." },
  { story: "a wild day at twenty times the price", prices: [1, [20, 21, 16, 18], 18], want: ".ii" },
  { story: "a calm halving, believed on its fourth day", prices: [100, 50, 51, 50, 52, 53], want: ".uuu.." },
  { story: "a lasting collapse", prices: [100, 8, 8.1, 7.9, 8, 8], want: ".iii.." },
  { story: "junk that never settles", prices: [100, 1, 10_000, 1, 10_000, 1, 100], want: ".iiiii." },
])("$story", ({ prices, want }) => {
  expect(faults(prices)).toBe(want);
});

test("a reported split explains its jump, also when it falls in a gap", () => {
  expect(faults([100, 25, 26], [{ day: "2025-03-04", from: 1, to: 4 }])).toBe("...");
  expect(faults([1, 0, 20], [{ day: "2025-03-04", from: 20, to: 1 }])).toBe(".m.");
});

test.skipIf(!hasSharedData)("on real data crashes pass, and misprints and unlisted splits do not", () => {
  for (const set of ["dow20-2025", "us-2019-2026"])
    for (const [symbol, bars] of sharedBars(set)) expect(findBadBars(symbol, bars, [])).toEqual([]);

  for (const [symbol, bars] of sharedBars("raw-2004-2010")) {
    const splits = sharedRows("raw-2004-2010/splits.csv")
      .filter((row) => row.symbol === symbol)
      .map((row) => ({ day: row.date!, from: +row.split_from!, to: +row.split_to! }));
    // Two highs are misprints: 20.98 on a day around 1.70, and 156.51 on a day around 77.
    const misprints = { AIG: ["2009-05-05"], IWM: ["2008-09-19"] }[symbol] ?? [];
    expect(findBadBars(symbol, bars, splits).map(({ day }) => day)).toEqual(misprints);
    const heldDays = findBadBars(symbol, bars, []).map(({ day }) => day);
    expect(heldDays).toEqual(expect.arrayContaining(splits.map(({ day }) => day)));
  }
});

test("a crash's doubted open and an unfinished day's close do not cancel out", async () => {
  const bars = barsFrom("2025-03-03", [100, [50, 52, 40, 42], 43]);
  const at = replayOver({ X: { bars, unfinished: new Set(["2025-03-05"]) } });
  expect(await at("2025-03-04 09:30").quote("X")).toMatchObject({ value: { price: 100_000_000n, stale: true } });
  expect(await at("2025-03-05 09:30").quote("X")).toMatchObject({ value: { price: 43_000_000n, stale: false } });
});
