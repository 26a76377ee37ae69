import { Agent, fetch, type Response } from "undici";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { readEnv } from "@/lib/system/env";
import { isAllowListed, lookUpPublic, namesPrivateAddress, PrivateAddress } from "./address";

export const ROBOT_NAME = "TradingFloor";
const MAX_REDIRECTS = 5;
const MAX_URL_CHARS = 2000;
const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS = {
  "user-agent": `${ROBOT_NAME}/1.0 (research agent; honours robots.txt)`,
  accept: "text/html, text/*;q=0.9, application/json;q=0.8, */*;q=0.1",
};

const publicOnly = new Agent({ connect: { lookup: lookUpPublic } });
const allowListed = new Agent();

const PRIVATE = refuse("private_address", "That address is private or local; only public sites can be read.");

async function request(url: URL, signal: AbortSignal): Promise<Result<Response>> {
  const allowed = isAllowListed(url, readEnv("FETCH_ALLOW_HOSTS") ?? "");
  if (!allowed && namesPrivateAddress(url)) return PRIVATE;
  try {
    const dispatcher = allowed ? allowListed : publicOnly;
    return ok(await fetch(url, { dispatcher, headers: HEADERS, redirect: "manual", signal }));
  } catch (error) {
    if (error instanceof Error && error.cause instanceof PrivateAddress) return PRIVATE;
    return refuse("unreachable", `The site ${signal.aborted ? "took too long" : "could not be reached"}; try another.`);
  }
}

/** Follows redirects itself, so that each address in turn is checked, and put to `permit`. */
export async function open(
  address: string,
  signal: AbortSignal,
  permit?: (url: URL) => Promise<Result<void>>,
): Promise<Result<Response>> {
  let url = URL.parse(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.href.length > MAX_URL_CHARS)
      return refuse(
        "invalid_url",
        `Only http(s) addresses of up to ${MAX_URL_CHARS} characters, with no password, work.`,
      );
    const permitted = await permit?.(url);
    if (permitted && !permitted.ok) return permitted;
    const response = await request(url, signal);
    const location = response.ok && REDIRECTS.includes(response.value.status) && response.value.headers.get("location");
    if (!location) return response;
    await discard(response.value);
    url = URL.parse(location, url.href);
  }
  return refuse("too_many_redirects", `The page redirects more than ${MAX_REDIRECTS} times; try another.`);
}

export async function discard(response: Response): Promise<void> {
  await response.body?.cancel().catch(() => {});
}

/** Counts bytes after decompression, and stops reading at the limit. */
export async function readUpTo(response: Response, maxBytes: number): Promise<Result<{ bytes: Buffer; cut: boolean }>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
  } catch {
    return refuse("unreachable", "The page took too long or broke off; try another.");
  }
  return ok({ bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), cut: size > maxBytes });
}
