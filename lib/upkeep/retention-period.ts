import { ok, type Result, refuse } from "@/lib/domain/result";
import { readEnv } from "@/lib/system/env";

const DEFAULT_DAYS = 30;
const MAX_DAYS = 36_500;

export function retentionDays(): Result<number> {
  const text = readEnv("FLOOR_RETENTION_DAYS") ?? String(DEFAULT_DAYS);
  const days = Number(text);
  if (Number.isInteger(days) && days >= 1 && days <= MAX_DAYS) return ok(days);
  return refuse("bad_setting", `FLOOR_RETENTION_DAYS is "${text}": give a whole number from 1 to ${MAX_DAYS}.`);
}
