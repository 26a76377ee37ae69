import { expect, test } from "vitest";
import { geminiSchema } from "@/agents/runtime/models/tool-schema";

const $defs = {
  side: { type: "string", enum: ["buy", "sell"] },
  node: { type: "object", properties: { next: { $ref: "#/$defs/node" } } },
};
const narrowed = (schema) => JSON.parse(JSON.stringify(geminiSchema({ $defs, properties: { x: schema } } as any)));

test.each([
  [
    { type: ["null", "number"], exclusiveMinimum: 0, maximum: 5 },
    { type: "number", maximum: 5 },
  ],
  [
    { anyOf: [{ type: "null" }, { type: "integer" }], description: "Days" },
    { type: "integer", description: "Days" },
  ],
  [{ anyOf: [{ const: "a" }, { const: "b" }] }, { type: "string", enum: ["a", "b"] }],
  [{ type: "number", enum: [1, 2] }, { type: "number" }],
  [{ type: "array" }, { type: "array", items: { type: "string" } }],
  [{ type: "object", propertyNames: {}, additionalProperties: true }, { type: "object" }],
  [{ $ref: "#/$defs/side" }, $defs.side],
  [{ $ref: "#/$defs/node" }, { type: "object", properties: { next: { type: "object" } } }],
])("for Gemini, %j becomes %j", (schema, want) => {
  expect(narrowed(schema)).toEqual({ type: "object", properties: { x: want } });
});

test("a tool with no arguments has no schema", () => {
  expect(geminiSchema({ type: "object", properties: {} })).toBeUndefined();
});

test("references that double at every level stay small", () => {
  const level = (n) => ({ properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } });
  const schema = { ...level(-1), $defs: Array.from({ length: 40 }, (_, n) => level(n)) };
  expect(JSON.stringify(geminiSchema(schema)).length).toBeLessThan(20_000);
});
