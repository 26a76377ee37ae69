import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { csvHeader, csvRows } from "@/lib/system/csv";

test.each([
  ["=1+1", "'=1+1"],
  ["  @SUM(A1)", "'  @SUM(A1)"],
  ["-2+3", "'-2+3"],
  ["+1", "'+1"],
  ["\tx", "'\tx"],
  ["-12.5", "-12.5"],
  [-3, "-3"],
  ['a, "b"\nç', 'a, "b"\nç'],
  [false, "false"],
  [null, ""],
])("the cell %j is read back as %j", (cell, text) => {
  const file = csvHeader(["a", "b"]) + csvRows(["a", "b"], [{ a: cell, b: 1 }]);
  expect(parse(file, { bom: true, columns: true })).toEqual([{ a: text, b: "1" }]);
});

test("a semicolon cannot start a cell of its own", () => {
  expect(csvRows(["a"], [{ a: "x;=1+1" }])).toBe('"x;=1+1"\r\n');
});
