import { applyMarketHolidays } from "@/lib/system/holidays";
import { retentionDays } from "@/lib/upkeep/retention-period";
import { accept } from "./output";

export function loadSettings(): void {
  accept(applyMarketHolidays());
  accept(retentionDays());
}
