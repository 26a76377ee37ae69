import { ok, type Result, refuse } from "@/lib/domain/result";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Calls one of our own routes from the browser. A body is sent as JSON, unless it is a form or a file. */
export async function callApi<Value>(method: Method, path: string, body?: unknown): Promise<Result<Value>> {
  const content =
    body === undefined || body instanceof FormData || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  try {
    const response = await fetch(path, { method, ...content });
    const answer = await response.json();
    return response.ok ? ok(answer) : refuse(answer.error.code, answer.error.message);
  } catch {
    return refuse("unreachable", "The server did not answer; check that trading-floor is running.");
  }
}
