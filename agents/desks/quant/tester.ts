// The test engineer's tests, accepted only if a rule that does nothing fails them.
import { z } from "zod";
import { type AgentResult, runStructured } from "@/agents/runtime/agent";
import type { Run } from "@/agents/runtime/run";
import { type Design, defaultsOf, designText, modelText, type Teammate } from "@/lib/desks/quant/spec";
import { ok } from "@/lib/domain/result";
import { testRule } from "@/lib/sandbox/sandbox";
import { agentOf } from "./team";

export const MAX_TEST_DRAFTS = 3;
const MAX_TESTS_CHARS = 20_000;
const IDLE_ANSWERS = ["null", "{}"];

const answerSchema = z.object({ tests: modelText(MAX_TESTS_CHARS).describe("The source of the test module") });

/** Why passing these tests would prove nothing, or null. */
async function flawIn(tests: string, design: Design): Promise<string | null> {
  const params = `export const params = ${JSON.stringify(defaultsOf(design))};`;
  for (const answer of IDLE_ANSWERS) {
    const results = await testRule(`${params}\nexport function decide() { return ${answer}; }`, tests);
    if (!results.ok) return results.refusal.message;
    if (results.value.every(({ passed }) => passed)) return `A rule that always returns ${answer} passes every test.`;
  }
  return null;
}

export async function writeTests(run: Run, team: Teammate[], design: Design): Promise<AgentResult<string>> {
  let task = designText(design);
  for (let draft = 1; ; draft++) {
    const answer = await runStructured(run, agentOf(team, "tester"), task, answerSchema);
    if (!answer.ok) return answer;
    const { tests } = answer.value;
    const flaw = await run.step("try idle rules", () => flawIn(tests, design));
    run.judge({ name: "Tests can fail", passed: !flaw, reason: flaw ?? "Rules that do nothing fail them." }, tests);
    if (!flaw) return ok(tests);
    if (draft === MAX_TEST_DRAFTS) {
      const message = `The test engineer wrote no usable tests in ${draft} tries; try a more capable model. ${flaw}`;
      return { ok: false, refusal: { code: "no_answer", message } };
    }
    task = `${designText(design)}\n\nYour last tests:\n${tests}\n\nThey were sent back. ${flaw}`;
  }
}
