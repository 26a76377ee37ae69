import fc from "fast-check";
import { expect, test } from "vitest";
import { compact, newestInput, sizeOf, textOf } from "@/agents/runtime/history";

const task = { role: "user", content: "Trade." };

/** Each inner list is one reply of the model, with the size of each result. */
const history = (turns: number[][]): any[] => [
  task,
  ...turns.flatMap((sizes, turn) => [
    { role: "assistant", content: [{ type: "output_text", text: "Looking." }] },
    ...sizes.map((_, n) => ({
      type: "function_call",
      callId: `${turn}.${n}`,
      name: "look",
      arguments: `{"n":${turn}}`,
    })),
    ...sizes.map((size, n) => ({
      type: "function_call_result",
      callId: `${turn}.${n}`,
      output: { type: "text", text: "x".repeat(size) },
    })),
  ]),
];
const ids = (items, type) => items.filter((item) => item.type === type).map((item) => item.callId);

test("compaction keeps the task, the newest turn and every call's result, and comes near its limit", () => {
  const turns = fc.array(fc.array(fc.nat(9000), { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 30 });
  const property = fc.property(turns, fc.integer({ min: 2500, max: 60_000 }), (sizes, limit) => {
    const items = history(sizes);
    const short = compact(items, limit);
    expect(short[0]).toBe(task);
    expect(ids(short, "function_call_result")).toEqual(ids(short, "function_call"));
    expect(short.at(-1).callId).toBe(items.at(-1).callId);
    expect(sizeOf(short)).toBeLessThan(limit + 500);
  });
  fc.assert(property, { seed: 4 });
});

test("old results are shortened before any turn is dropped, and dropped calls are named", () => {
  const items = history([[5000], [5000], [5000]]);
  const results = (limit) =>
    compact(items, limit).flatMap((i) => (i.type === "function_call_result" ? textOf(i).length : []));
  expect(compact(items, 20_000)).toBe(items);
  expect(results(12_000)).toEqual([200, 5000, 5000]);
  expect(results(7000)).toEqual([200, 200, 5000]);
  expect(results(6000)).toEqual([200, 5000]);
  expect(textOf(compact(items, 6000)[1])).toContain('look({"n":0})');
});

test("the newest input is what follows the model's last reply", () => {
  expect(newestInput(history([]))).toEqual([task]);
  expect(newestInput(history([[1], [2, 3]])).map(textOf)).toEqual(["xx", "xxx"]);
});
