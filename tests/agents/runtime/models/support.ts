import { randomUUID } from "node:crypto";
import { callModel } from "@/agents/runtime/models/call";

export const PROVIDERS = ["openai", "deepseek", "gemini", "xai", "anthropic", "openrouter", "ollama", "local"];

/** A dollar for a million tokens in, and ten for a million out. */
const PRICE = { input: 1, output: 10 };

export const aTool = (name = "buy_shares") => ({
  type: "function",
  name,
  description: "Buy shares.",
  strict: false,
  parameters: {
    $schema: "http://json-schema.org/draft-07/schema#",
    type: "object",
    properties: {
      symbol: { type: "string", maxLength: 4000 },
      quantity: { type: ["number", "null"], exclusiveMinimum: 0 },
    },
    required: ["symbol"],
    additionalProperties: false,
  },
});

export const aRequest = (more = {}): any => ({
  systemInstructions: "You trade.",
  input: [{ role: "user", content: "Go." }],
  modelSettings: {},
  tools: [aTool()],
  handoffs: [],
  outputType: "text",
  tracing: false,
  ...more,
});

export function ask(provider: string, { request = aRequest(), choice = {}, ...call }: any = {}): Promise<any> {
  return callModel({ model: `${provider}/m`, price: PRICE, ...choice }, request, {
    key: randomUUID(),
    traceId: "trace",
    payers: [],
    urgent: false,
    signal: new AbortController().signal,
    maxOutputTokens: 1000,
    ...call,
  });
}

/** The request that follows a reply, with every call answered. */
export function after(request, { reply }) {
  const results = reply.output
    .filter((item) => item.type === "function_call")
    .map(({ callId, name }) => ({ type: "function_call_result", callId, name, output: { type: "text", text: "ok" } }));
  return { ...request, input: [...request.input, ...reply.output, ...results] };
}
