import { LRUCache } from "lru-cache";
import robotsParser from "robots-parser";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { discard, open, ROBOT_NAME, readUpTo } from "./download";

/** RFC 9309 asks that this much be read. */
const MAX_BYTES = 512 * 1024;
/** Wildcards can make matching take a step for each pair of characters, all in one go. */
const MAX_MATCHING_STEPS = 1e8;

const files = new LRUCache<string, string>({
  max: 500,
  maxSize: 8 * MAX_BYTES,
  sizeCalculation: (text) => text.length + 1,
  ttl: 3_600_000,
});

/** As in RFC 9309: no file allows everything, and a server error allows nothing. */
async function download(address: string, signal: AbortSignal): Promise<Result<string>> {
  const response = await open(address, signal);
  if (!response.ok) return response;
  const { ok: found, status } = response.value;
  if (!found) {
    await discard(response.value);
    if (status < 500 && status !== 429) return ok("");
    return refuse("robots", `The site's robots.txt answered ${status}, so it may not be read now; try another.`);
  }
  const body = await readUpTo(response.value, MAX_BYTES);
  return body.ok ? ok(new TextDecoder().decode(body.value.bytes)) : body;
}

export async function askRobots(url: URL, signal: AbortSignal): Promise<Result<void>> {
  const address = `${url.origin}/robots.txt`;
  let rules = files.get(address);
  if (rules === undefined) {
    const file = await download(address, signal);
    if (!file.ok) return file;
    rules = file.value;
    files.set(address, rules);
  }
  if (rules.length * url.href.length > MAX_MATCHING_STEPS)
    return refuse("robots", "That address is too long to check against so large a robots.txt; try another.");
  if (robotsParser(address, rules).isAllowed(url.href, ROBOT_NAME)) return ok(undefined);
  return refuse("robots", "The site's robots.txt does not allow reading that page; try another.");
}
