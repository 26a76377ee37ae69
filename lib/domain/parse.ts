import type { z } from "zod";
import { ok, type Result, refuse } from "./result";

/** Checks what a person wrote against a schema, and words the first problem as one sentence. */
export function parseWith<Value>(schema: z.ZodType<Value>, input: unknown): Result<Value, "invalid_input"> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return ok(parsed.data);
  const [issue] = parsed.error.issues;
  return refuse("invalid_input", `${issue?.path.join(".")}: ${issue?.message}.`);
}
