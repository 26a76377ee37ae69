import { expect, test } from "vitest";
import { isLink, plotOf } from "@/lib/desks/chat/exhibit";

const rows = [
  ["Ann", "2025-03-04", 2],
  ["Bob", "2025-03-03", -1],
  ["Bob", "2025-03-04", 3],
];
const result = { columns: ["trader", "day", "pct"], rows, truncated: false };
const lines = { kind: "line", x: "day", y: "pct", series: "trader" } as const;

test("rows become one point a day, in order, with a gap where a series has none", () => {
  const points = [
    { x: "2025-03-03", values: [null, -1] },
    { x: "2025-03-04", values: [2, 3] },
  ];
  expect(plotOf(result, lines)).toEqual({ ok: true, value: { series: ["Ann", "Bob"], points } });
});

test.each([
  [result, { ...lines, series: null }, /Two rows have the day 2025-03-04/],
  [result, { ...lines, y: "trader" }, /must hold numbers/],
  [result, { ...lines, x: "date" }, /no column "date"/],
  [{ ...result, truncated: true }, lines, /cut short/],
])("a chart that would misstate its rows is refused (%#)", (given, chart, why) => {
  expect(plotOf(given, chart)).toMatchObject({ refusal: { message: expect.stringMatching(why) } });
});

test("only the dashboard's own pages become links", () => {
  const own = ["/cycles/0a-1?span=4", "/floors/demo"];
  const others = ["//site.test/cycles/1", "https://site.test", "/floors/../signin", "/floors/..", "/api/floors", 7];
  expect([...own, ...others].filter(isLink)).toEqual(own);
});
