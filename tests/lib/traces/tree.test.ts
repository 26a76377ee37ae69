import fc from "fast-check";
import { expect, test } from "vitest";
import { flattenTree } from "@/lib/traces/tree";

const span = (id, parentId, position, cost = 0) =>
  ({ id, parentId, position, cost, inputTokens: 10 * cost, outputTokens: cost, startedAt: 0 }) as any;

test("children follow their parent in order, and cost is totalled from the leaves up", () => {
  const rows = flattenTree([
    span("second call", "trader", 4, 5),
    span("inner call", "research", 3, 2),
    span("trader", null, 0),
    span("research", "trader", 2),
    span("first call", "trader", 1, 1),
  ]);
  expect(rows.map(({ id, depth, cost, inputTokens, children }) => [id, depth, cost, inputTokens, children])).toEqual([
    ["trader", 0, 8, 80, 3],
    ["first call", 1, 1, 10, 0],
    ["research", 1, 2, 20, 1],
    ["inner call", 2, 2, 20, 0],
    ["second call", 1, 5, 50, 0],
  ]);
});

test("with duplicates, lost parents and loops, each span still shows once and is paid for once", () => {
  const links = fc.array(fc.tuple(fc.nat(12), fc.option(fc.nat(15))));
  const check = fc.property(links, (pairs) => {
    const rows = flattenTree(pairs.map(([id, parent]) => span(`${id}`, parent?.toString() ?? null, id, 1)));
    const distinct = new Set(pairs.map(([id]) => id)).size;
    expect(rows).toHaveLength(distinct);
    expect(rows.filter(({ depth }) => depth === 0).reduce((sum, { cost }) => sum + cost, 0)).toBe(distinct);
  });
  fc.assert(check, { seed: 1 });
});
