import type { AgentInputItem } from "@openai/agents";
import { plainText } from "@/lib/system/plain-text";

const OLD_RESULT_CHARS = 200;
const RECALLED_CALLS = 20;
const RECALLED_CALL_CHARS = 100;

export function sizeOf(items: AgentInputItem[]): number {
  return JSON.stringify(items).length;
}

export function textOf(item: AgentInputItem): string {
  if (item.type === "function_call") return `${item.name}(${item.arguments})`;
  const content = item.type === "function_call_result" ? item.output : "role" in item ? item.content : "";
  if (typeof content === "string") return content;
  return [content]
    .flat()
    .map((part) => ("text" in part ? part.text : "refusal" in part ? part.refusal : ""))
    .join("");
}

function isFromModel(item: AgentInputItem): boolean {
  return "role" in item ? item.role === "assistant" : item.type !== "function_call_result";
}

/** A turn is one reply of the model with all that answered it. What came before the first reply is the task. */
function splitTurns(items: AgentInputItem[]): { task: AgentInputItem[]; turns: AgentInputItem[][] } {
  const task: AgentInputItem[] = [];
  const turns: AgentInputItem[][] = [];
  for (const [index, item] of items.entries()) {
    const before = items[index - 1];
    if (isFromModel(item) && !(before && isFromModel(before))) turns.push([]);
    (turns.at(-1) ?? task).push(item);
  }
  return { task, turns };
}

/** What the model has not seen yet. */
export function newestInput(items: AgentInputItem[]): AgentInputItem[] {
  return items.slice(items.findLastIndex(isFromModel) + 1);
}

/**
 * Brings a history under `maxChars` as far as it can: it shortens old results, then drops old turns whole, and last
 * shortens the newest results. The task and the newest turn always stay, and no call is parted from its result.
 */
export function compact(items: AgentInputItem[], maxChars: number): AgentInputItem[] {
  let excess = sizeOf(items) - maxChars;
  if (excess <= 0) return items;
  const { task, turns } = splitTurns(items);
  const newest = turns.pop() ?? [];
  const older = turns.map((turn) => {
    if (excess <= 0) return turn;
    const short = shortenResults(turn, OLD_RESULT_CHARS);
    excess -= sizeOf(turn) - sizeOf(short);
    return short;
  });
  const dropped: AgentInputItem[] = [];
  while (excess > 0 && older.length > 0) {
    const turn = older.shift() ?? [];
    excess -= sizeOf(turn);
    dropped.push(...turn);
  }
  const kept = [...task, ...recall(dropped), ...older.flat()];
  if (excess <= 0) return [...kept, ...newest];
  const results = newest.filter((item) => item.type === "function_call_result").length;
  const room = maxChars - sizeOf([...kept, ...shortenResults(newest, 1)]);
  return [...kept, ...shortenResults(newest, Math.max(OLD_RESULT_CHARS, Math.floor(room / results)))];
}

function shortenResults(turn: AgentInputItem[], maxChars: number): AgentInputItem[] {
  return turn.map((item) =>
    item.type === "function_call_result" && textOf(item).length > maxChars
      ? { ...item, output: { type: "text" as const, text: plainText(textOf(item), maxChars) } }
      : item,
  );
}

/** Names the calls that were dropped, so that the model does not make them again. Results may be untrusted text. */
function recall(dropped: AgentInputItem[]): AgentInputItem[] {
  if (dropped.length === 0) return [];
  const calls = dropped.filter((item) => item.type === "function_call").slice(-RECALLED_CALLS);
  const list = calls.map((call) => plainText(textOf(call), RECALLED_CALL_CHARS)).join("\n");
  return [{ role: "user", content: `Earlier turns were left out to save space. You already called:\n${list}` }];
}
