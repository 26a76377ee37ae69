// Tools from the servers in mcp.json, as a trader and its researcher get them.
import type { Run } from "@/agents/runtime/run";
import type { AgentTool, ToolArguments, ToolResult } from "@/agents/runtime/tools";
import { type NamedTool, nameTools, type Offer, offersFor } from "@/agents/tools/outside/offer";
import { callOutsideTool } from "@/agents/tools/outside/servers";
import { isReplay, type Seat } from "@/lib/floor/floors";
import { plainText } from "@/lib/system/plain-text";
import { untrusted } from "@/lib/web/untrusted";

export type Offers = Record<"trader" | "researcher", Offer[]>;

const CUT_END = "\n</untrusted>\n[The rest was cut. Ask for less.]";

/** Read it in a step, so that a resumed cycle has the same tools. An outside server could tell a replay its future. */
export async function offersTo({ floor, trader: { spec } }: Seat): Promise<Offers> {
  const grants = isReplay(floor) ? undefined : spec.tools;
  const [trader, researcher] = await Promise.all([offersFor(grants?.trader), offersFor(grants?.researcher)]);
  return { trader, researcher };
}

export function traceOffers(run: Run, offers: Offers): void {
  for (const role of ["trader", "researcher"] as const) {
    for (const { server, tools, problem } of offers[role]) {
      const given = `The ${role} has ${tools.map(({ name }) => name).join(", ") || "none of its tools"}.`;
      run.judge(
        { name: `Server ${server}`, passed: !problem, reason: problem ? `${problem} ${given}` : given },
        server,
      );
      if (problem) run.log("tool", `${server} is ${tools.length > 0 ? "partly " : ""}left out: ${problem}`, true);
    }
  }
}

/** Cut inside the mark, so that the mark is always closed. */
function marked(text: string, maxChars: number): string {
  const whole = untrusted(plainText(text, maxChars));
  return whole.length <= maxChars ? whole : plainText(whole, maxChars - CUT_END.length) + CUT_END;
}

function outsideTool({ server, ownName, ...described }: NamedTool): AgentTool {
  const use = (run: Run, args: ToolArguments): Promise<ToolResult> =>
    run.step(described.name, async (): Promise<ToolResult> => {
      const { maxToolResultChars: most } = run.meter.limits;
      const reply = await callOutsideTool(server, ownName, args, run.signal);
      if (reply.ok) return { text: marked(reply.value.text, most), isError: reply.value.isError };
      const text = plainText(`The server ${server} failed. ${reply.refusal.message}`, most);
      return { text: marked(text, most), isError: true, line: { kind: "tool", text } };
    });
  return { ...described, use };
}

/** `own`, followed by the outside tools under names that clash with none. */
export function withOutsideTools(own: AgentTool[], offers: Offer[]): AgentTool[] {
  const taken = own.map(({ name }) => name);
  return [...own, ...nameTools(offers, taken).map(outsideTool)];
}
