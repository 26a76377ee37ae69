import { z } from "zod";
import { runStructured } from "@/agents/runtime/agent";
import type { Run, Verdict } from "@/agents/runtime/run";
import type { AgentTool, ToolArguments, ToolResult } from "@/agents/runtime/tools";
import { orderArguments, orderIn, replyToOrder } from "@/agents/tools/accounts";
import { readArguments } from "@/agents/tools/connect";
import { db } from "@/lib/db/client";
import type { FloorSettings } from "@/lib/domain/floor-spec";
import { formatUsd } from "@/lib/domain/money";
import type { OrderInput } from "@/lib/domain/order-request";
import { parseSymbol } from "@/lib/domain/symbol";
import { accountReport, type Briefing } from "@/lib/floor/briefing";
import type { Desk } from "@/lib/floor/desk";
import { placeOrder, sizeOrder } from "@/lib/floor/place-order";
import { plainLine } from "@/lib/system/plain-text";
import { untrusted } from "@/lib/web/untrusted";
import { RISK_OFFICER_INSTRUCTIONS, reviewTask } from "./prompts";
import { suspendIfEnded } from "./toolbox";

type Officer = NonNullable<FloorSettings["riskOfficer"]>;

const NAME = "Risk officer";
const MAX_TURNS = 3;
const MAX_REASON_CHARS = 600;

// The reason comes first, so that the verdict follows from it.
const verdictSchema = z.object({ reason: z.string().min(1), verdict: z.enum(["approve", "reject"]) });

/** The buy tool, with large orders reviewed first. Sales lower risk, so they never wait for an officer. */
export function reviewed(buy: AgentTool, desk: Desk, officer: Officer, briefing: Briefing): AgentTool {
  const use = async (run: Run, args: ToolArguments): Promise<ToolResult> => {
    const input = readArguments(orderArguments, args);
    if (!input.success) return buy.use(run, args);
    const order = orderIn("buy", input.data);
    const task = await run.step("size order", () => taskIfLarge(desk, officer, briefing, order));
    const verdict = task ? await review(run, officer, task) : undefined;
    if (!verdict || verdict.passed) return buy.use(run, args);
    const veto = { code: "risk_officer", message: `The risk officer blocked this order: ${verdict.reason}` };
    const refused = await run.step("record veto", (key) =>
      placeOrder(desk, order, { key, spanId: run.spanId }, { veto }).catch(suspendIfEnded),
    );
    return replyToOrder(refused);
  };
  return { ...buy, use };
}

async function taskIfLarge(
  desk: Desk,
  officer: Officer,
  briefing: Briefing,
  order: OrderInput,
): Promise<string | null> {
  const symbol = parseSymbol(order.symbol);
  const size = await sizeOrder(desk, order);
  if (!size || !symbol.ok) return null;
  // Counting the cycle's like orders together keeps a large one from passing in slices.
  const earlier = await db().order.aggregate({
    where: { cycleId: desk.cycleId, side: "buy", symbol: symbol.value, status: { in: ["open", "filled"] } },
    _sum: { notional: true },
  });
  const percent = (100 * Number(size.notional + (earlier._sum.notional ?? 0n))) / Number(size.accountValue);
  if (percent <= officer.ordersAbovePct) return null;
  const terms = `Buy ${formatUsd(size.notional)} of ${symbol.value}, which takes this cycle's buys of it to ${percent.toFixed(1)}% of the account.`;
  return reviewTask(briefing, await accountReport(desk), `${terms} The rationale:\n${untrusted(order.rationale)}`);
}

/** It has turns of its own, so a trader that has used up the cycle's cannot get past it. */
async function review(parent: Run, model: Officer, task: string): Promise<Omit<Verdict, "name">> {
  const limits = { ...parent.meter.limits, maxTurns: MAX_TURNS };
  const run = parent.open({ kind: "guardrail", name: NAME, input: task }, limits);
  const agent = { name: NAME, instructions: RISK_OFFICER_INSTRUCTIONS, model, tools: [] };
  const answer = await runStructured(run, agent, task, verdictSchema);
  const passed = answer.ok && answer.value.verdict === "approve";
  const said = answer.ok ? answer.value.reason : `It could not be reviewed. ${answer.refusal.message}`;
  const verdict = { passed, reason: plainLine(said, MAX_REASON_CHARS) };
  if (passed) run.log("agent", `The risk officer approved: ${verdict.reason}`);
  run.endWith(verdict);
  return verdict;
}
