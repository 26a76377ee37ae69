import { readEnv } from "@/lib/system/env";
import { applyMarketHolidays } from "@/lib/system/holidays";
import { migrateAndConnect } from "../database";
import { accept } from "../output";
import { runChild } from "./child";

await runChild(async () => {
  accept(applyMarketHolidays());
  await migrateAndConnect(readEnv("DATABASE_URL") ?? "");
  return { stop: async (): Promise<void> => {} };
});
