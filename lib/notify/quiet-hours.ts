import { ok, type Result, refuse } from "@/lib/domain/result";
import { readEnv } from "@/lib/system/env";

/** Minutes after midnight. `from` is included and `to` is not. */
export interface QuietHours {
  from: number;
  to: number;
  timeZone: string;
}

function parseTime(text: string): number | undefined {
  const [, hours, minutes = "0", half] = /^(\d{1,2})(?:[:.h]?([0-5]\d))?\s*(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
  if (hours === undefined || Number(hours) > (half ? 12 : 24)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours) % 24;
  return hour * 60 + Number(minutes);
}

export function parseQuietHours(text: string, zone?: string): Result<QuietHours> {
  const [from, to, ...more] = text.split(/[-–—]|to/i).map((part) => parseTime(part.trim()));
  if (from === undefined || to === undefined || from === to || more.length > 0)
    return refuse("invalid_input", `NOTIFY_QUIET_HOURS is "${text}"; write two different times, such as 22:00-07:00.`);
  try {
    return ok({ from, to, timeZone: new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone });
  } catch {
    return refuse("invalid_input", `NOTIFY_TIME_ZONE is "${zone}"; write a zone such as Europe/Berlin.`);
  }
}

export function quietHours(): Result<QuietHours | undefined> {
  const text = readEnv("NOTIFY_QUIET_HOURS");
  return text ? parseQuietHours(text, readEnv("NOTIFY_TIME_ZONE")) : ok(undefined);
}

export function isQuiet({ from, to, timeZone }: QuietHours, now: Date): boolean {
  const [hour = 0, minute = 0] = now.toLocaleTimeString("en-GB", { timeZone, hourCycle: "h23" }).split(":").map(Number);
  const time = hour * 60 + minute;
  return from < to ? time >= from && time < to : time >= from || time < to;
}
