import {
  Agent,
  type AgentInputItem,
  type FunctionTool,
  Runner,
  setTraceProcessors,
  setTracingDisabled,
  ToolCallError,
} from "@openai/agents";
import { z } from "zod";
import type { ModelChoice } from "@/lib/domain/floor-spec";
import { ok } from "@/lib/domain/result";
import { plainText } from "@/lib/system/plain-text";
import { AgentFailed, type AgentFailure, Conversation, noSuchTool } from "./conversation";
import type { Run } from "./run";
import { type AgentTool, callTool, refuseCall, type ToolArguments, type ToolResult } from "./tools";

// The SDK's spans have random ids and wall times, which a resumed run could not repeat, and by default go to OpenAI.
setTraceProcessors([]);
setTracingDisabled(true);

export interface AgentSpec {
  name: string;
  instructions: string;
  model: ModelChoice;
  tools: AgentTool[];
  /** Its share of the run's turns, each time that it is run. */
  maxTurns?: number;
  /** Hears the text of each reply as it grows. A reply that a resumed run reads from its record is not heard again. */
  onText?(soFar: string): void;
}

export type AgentResult<Value> = { ok: true; value: Value } | { ok: false; refusal: AgentFailure };

export interface Delegation {
  name: string;
  description: string;
  /** Begins its line in the log, such as "Researching". */
  doing: string;
  brief(question: string): string;
  /** Its answer as the caller reads it. */
  report(answer: string): string;
}

/** How an agent's answer is taken from it. */
interface Answer<Value> {
  tool?: AgentTool;
  /** The answer, once the tool has been given a good one or the final text is one. */
  read(text: string): Value | undefined;
  reminder: string;
}

const ANSWER_TOOL = "submit";
const MAX_REMINDERS = 2;

// DBOS matches steps by their order, so tools must run one at a time.
const runner = new Runner({
  tracingDisabled: true,
  toolExecution: { maxFunctionToolConcurrency: 1 },
  toolNotFoundBehavior: "return_error_to_model",
});

/** Runs an agent until it answers in words. */
export function runAgent(run: Run, spec: AgentSpec, input: string | AgentInputItem[]): Promise<AgentResult<string>> {
  const read = (text: string): string | undefined => text.trim() || undefined;
  return converse(run, spec, input, { read, reminder: "Your reply was empty. Answer in words." });
}

/** The answer comes through an ordinary tool, which every provider supports. One that fails `schema` goes back. */
export function runStructured<Schema extends z.ZodObject>(
  run: Run,
  spec: AgentSpec,
  input: string | AgentInputItem[],
  schema: Schema,
): Promise<AgentResult<z.output<Schema>>> {
  let answer: z.output<Schema> | undefined;
  const use = async (_: Run, args: ToolArguments): Promise<ToolResult> => {
    const parsed = schema.safeParse(args);
    answer ??= parsed.data;
    if (parsed.success) return { text: "Received.", line: null };
    return { text: `Mend this and submit again:\n${z.prettifyError(parsed.error)}`, isError: true, isBadCall: true };
  };
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  const tool = { name: ANSWER_TOOL, description: "Give your final answer.", parameters, use };
  const reminder = `Give your answer by calling the ${ANSWER_TOOL} tool.`;
  return converse(run, spec, input, { tool, read: () => answer, reminder });
}

/** An agent as a tool of another, which asks it a `question`. If its model fails, so does the caller. */
export function agentAsTool(spec: AgentSpec, tool: Delegation): AgentTool {
  const use = async (run: Run, { question }: ToolArguments): Promise<ToolResult> => {
    if (typeof question !== "string" || !question.trim()) {
      return { text: "Give a question, as text.", isError: true, isBadCall: true };
    }
    if (run.meter.turnsLeft(run.callers) <= 0) return { text: "Too few turns are left for this.", isError: true };
    run.log("agent", `${tool.doing}: ${question}`);
    const result = await runAgent(run, spec, tool.brief(question));
    if (result.ok) {
      const text = plainText(result.value, run.meter.limits.maxToolResultChars);
      return { text: tool.report(text), line: { kind: "response", text: `${spec.name}: ${text}` } };
    }
    if (result.refusal.code === "no_answer") return { text: result.refusal.message, isError: true };
    run.end({ error: result.refusal.message });
    throw new AgentFailed(result.refusal);
  };
  const parameters = { type: "object", properties: { question: { type: "string" } }, required: ["question"] };
  return { name: tool.name, description: tool.description, parameters, use };
}

async function converse<Value>(
  parent: Run,
  spec: AgentSpec,
  input: string | AgentInputItem[],
  answer: Answer<Value>,
): Promise<AgentResult<Value>> {
  const run = parent.open({ kind: "agent", name: spec.name, input: spec.instructions });
  try {
    const value = await untilAnswered(run, spec, input, answer);
    run.end({ output: typeof value === "string" ? value : JSON.stringify(value) });
    return ok(value);
  } catch (thrown) {
    const error = thrown instanceof ToolCallError ? thrown.error : thrown;
    if (!(error instanceof AgentFailed)) throw error;
    run.end({ error: error.message });
    return { ok: false, refusal: error.failure };
  }
}

async function untilAnswered<Value>(
  run: Run,
  spec: AgentSpec,
  input: string | AgentInputItem[],
  answer: Answer<Value>,
): Promise<Value> {
  const model = new Conversation(run, { ...spec, answerTool: answer.tool?.name });
  const tools = answer.tool ? [...spec.tools, answer.tool] : spec.tools;
  const agent = new Agent({
    name: spec.name,
    instructions: spec.instructions,
    model,
    modelSettings: {},
    tools: tools.map((tool) => forSdk(run, tool, model, tool === answer.tool)),
    toolUseBehavior: () =>
      answer.read("") === undefined
        ? { isFinalOutput: false, isInterrupted: undefined }
        : { isFinalOutput: true, isInterrupted: undefined, finalOutput: "" },
  });
  let history = input;
  for (let reminders = 0; reminders <= MAX_REMINDERS; reminders++) {
    const result = await runner.run(agent, history, {
      maxTurns: null,
      toolErrorFormatter: ({ toolName }) => noSuchTool(toolName, tools),
    });
    const value = answer.read(result.finalOutput ?? "");
    if (value !== undefined) return value;
    history = [...result.history, { role: "user", content: answer.reminder }];
  }
  throw model.noAnswer();
}

function forSdk(run: Run, tool: AgentTool, conversation: Conversation, isAnswer: boolean): FunctionTool {
  const { name, description } = tool;
  const answerCall = async (input: string, callId = ""): Promise<string> => {
    const spent = isAnswer ? undefined : run.meter.spent();
    if (spent) return `Not done: ${spent}.`;
    const unreadable = conversation.unreadable.get(callId);
    if (unreadable === undefined) return (await callTool(run, tool, JSON.parse(input))).text;
    const complaint = "Nothing was done. The arguments must be one valid JSON object.";
    refuseCall(run, name, unreadable, complaint);
    return complaint;
  };
  return {
    type: "function",
    name,
    description,
    parameters: tool.parameters as FunctionTool["parameters"],
    strict: false,
    needsApproval: async () => false,
    isEnabled: async () => true,
    invoke: async (_, input, details) => {
      const text = await answerCall(input, details?.toolCall?.callId);
      conversation.repeats.note(name, input, text);
      return text;
    },
  };
}
