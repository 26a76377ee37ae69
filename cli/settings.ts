import { loadDotenv } from "@/lib/system/dotenv";
import { readEnv } from "@/lib/system/env";
import { applyMarketHolidays } from "@/lib/system/holidays";
import { retentionDays } from "@/lib/upkeep/retention-period";
import { accept, CommandRefused } from "./output";

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** Reads .env, and refuses a bad setting now rather than hours into a run. */
export async function loadSettings(): Promise<void> {
  accept(await loadDotenv());
  const level = readEnv("LOG_LEVEL");
  if (level && !LOG_LEVELS.includes(level.toLowerCase())) {
    throw new CommandRefused(`LOG_LEVEL is "${level}": choose one of ${LOG_LEVELS.join(", ")}.`);
  }
  accept(applyMarketHolidays());
  accept(retentionDays());
}
