import { randomUUID } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import type { ToolServer } from "@/agents/tools/tool";

/** Sets variables until the test ends. */
export function setEnv(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function toolsOf<Scope>(server: ToolServer<Scope>, scope: Scope) {
  return {
    call(name: string, input: unknown, key: string = randomUUID()) {
      const tool = server.tools.find((candidate) => candidate.name === name)!;
      return tool.run(tool.input.parse(input), scope, { key, signal: new AbortController().signal });
    },
    async offered() {
      const offered = await Promise.all(server.tools.map((tool) => tool.offered?.(scope) ?? true));
      return server.tools.filter((_, index) => offered[index]).map((tool) => tool.name);
    },
  };
}
