// The two APIs on the wire: requests into the fake's own form, and scripted replies out in each provider's.
const message = (role, text, more = {}) => ({ role, text: text ?? "", calls: [] as any[], ...more });
const halves = (text = "") => [text.slice(0, text.length / 2), text.slice(text.length / 2)].filter(Boolean);

export const chatWire = {
  tools: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  outputCap: (body) => body.max_tokens ?? body.max_completion_tokens,

  messages: (body) =>
    body.messages.map(({ role, content, tool_calls = [], tool_call_id }) =>
      message(role, content, {
        calls: tool_calls.map((call) => ({ id: call.id, ...call.function })),
        callId: tool_call_id,
      }),
    ),

  reply({ provider, model, step }, { text, calls, usage, finish }) {
    const thought = `thought-${step}`;
    const toolCalls = calls.map(({ id, ...call }, index) => ({
      id: id ?? (provider === "gemini" ? "" : `fake_${step}_${index}`),
      type: "function",
      function: call,
      ...(provider === "gemini" && index === 0 && { extra_content: { google: { thought_signature: thought } } }),
    }));
    // xAI and Gemini leave reasoning out of completion_tokens.
    const hidden = provider === "xai" || provider === "gemini" ? Math.floor(usage.output / 2) : 0;
    const said = {
      role: "assistant",
      content: text ?? (provider === "deepseek" ? "" : null),
      ...(calls.length > 0 && { tool_calls: toolCalls }),
      ...(provider === "deepseek" && { reasoning_content: thought }),
      ...(provider === "openrouter" && { reasoning_details: [{ type: "reasoning.encrypted", data: thought }] }),
    };
    const ending = finish ?? (calls.length > 0 && provider !== "gemini" ? "tool_calls" : "stop");
    return {
      object: "chat.completion",
      model,
      choices: [{ index: 0, message: said, finish_reason: ending }],
      usage: {
        prompt_tokens: usage.input,
        completion_tokens: usage.output - hidden,
        total_tokens: usage.input + usage.output,
        ...(provider === "xai" && { cost_in_usd_ticks: usage.cost && Math.round(usage.cost * 1e10) }),
        ...(provider === "openrouter" && {
          cost: usage.cost,
          is_byok: "ownKeyCost" in usage,
          cost_details: { upstream_inference_cost: "ownKeyCost" in usage ? usage.ownKeyCost : usage.cost },
        }),
        ...(provider === "deepseek"
          ? { prompt_cache_hit_tokens: usage.cached }
          : { prompt_tokens_details: provider === "ollama" ? undefined : { cached_tokens: usage.cached } }),
      },
    };
  },

  events({ choices: [{ message: said, finish_reason }], usage }, { provider, body }) {
    const { content, tool_calls = [], reasoning_content, ...rest } = said;
    const pieces = (call, index) =>
      provider === "gemini"
        ? [call]
        : [
            { ...call, index, function: { name: call.function.name, arguments: "" } },
            ...halves(call.function.arguments).map((half) => ({ index, function: { arguments: half } })),
          ];
    const deltas = [
      rest,
      ...halves(reasoning_content).map((half) => ({ reasoning_content: half })),
      ...halves(content ?? "").map((half) => ({ content: half })),
      ...tool_calls.flatMap(pieces).map((piece) => ({ tool_calls: [piece] })),
    ];
    return [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ];
  },
};

export const responsesWire = {
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),
  outputCap: (body) => body.max_output_tokens,

  messages(body) {
    const messages = body.instructions ? [message("system", body.instructions)] : [];
    for (const item of body.input) {
      if (item.role) messages.push(message(item.role, item.content));
      if (item.type === "function_call_output") messages.push(message("tool", item.output, { callId: item.call_id }));
      if (item.type !== "function_call") continue;
      if (messages.at(-1)?.role !== "assistant") messages.push(message("assistant", ""));
      messages.at(-1)!.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    }
    return messages;
  },

  reply({ model, step, body }, { text, calls, usage, finish }) {
    const encrypted = body.include?.includes("reasoning.encrypted_content") ? `thought-${step}` : undefined;
    return {
      object: "response",
      model,
      status: finish ? "incomplete" : "completed",
      incomplete_details: finish && { reason: finish === "length" ? "max_output_tokens" : finish },
      error: null,
      output: [
        { type: "reasoning", id: `rs_${step}`, summary: [], encrypted_content: encrypted },
        ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
        ...calls.map(({ id, ...call }, index) => ({
          type: "function_call",
          call_id: id ?? `fake_${step}_${index}`,
          ...call,
        })),
      ],
      usage: {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: { cached_tokens: usage.cached },
      },
    };
  },

  events: (response) => [
    { type: "response.created", response: { status: "in_progress", output: [] } },
    ...halves(response.output[1]?.content?.[0].text).map((delta) => ({ type: "response.output_text.delta", delta })),
    { type: `response.${response.status}`, response },
  ],
};
