import fc from "fast-check";
import { expect, test } from "vitest";
import { nameTools } from "@/agents/tools/outside/offer";

test("whatever servers call their tools, every name is legal and no two are the same", () => {
  const name = fc.oneof(fc.constantFrom("push", "a_push", "a.b", "a_b", "x".repeat(128)), fc.string());
  const tools = fc.array(name.map((name) => ({ name, description: "", parameters: {} })));
  const offers = fc.array(fc.record({ server: fc.constantFrom("a", "1", "my files"), tools }));
  const property = fc.property(offers, (offered) => {
    const names = ["push", ...nameTools(offered, ["push"]).map((tool) => tool.name)];
    expect(new Set(names).size).toBe(names.length);
    for (const given of names) expect(given).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
  });
  fc.assert(property, { seed: 1 });
});
