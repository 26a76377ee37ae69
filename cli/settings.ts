import { applyMarketHolidays } from "@/lib/system/holidays";
import { accept } from "./output";

export function loadSettings(): void {
  accept(applyMarketHolidays());
}
