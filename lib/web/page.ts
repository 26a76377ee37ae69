import { decodeBuffer } from "encoding-sniffer";
import { LRUCache } from "lru-cache";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { discard, open, readUpTo } from "./download";
import { readableText } from "./readable";
import { askRobots } from "./robots";
import { withTimeLimit } from "./time-limit";

export interface Page {
  /** The address after redirects. */
  source: string;
  text: string;
}

const MAX_MEGABYTES = 5;
const TIMEOUT_MS = 20_000;
const TEXT_TYPE = /^(text\/|application\/([\w.-]+\+)?(json|xml))/i;

/** Long enough to read a page's parts from one download, and short enough for prices on it to be fresh. */
const recent = new LRUCache<string, Page>({
  max: 100,
  maxSize: 10_000_000,
  sizeCalculation: (page) => page.text.length,
  ttl: 120_000,
});

async function download(address: string, signal: AbortSignal): Promise<Result<Page>> {
  const opened = await open(address, signal, (url) => askRobots(url, signal));
  if (!opened.ok) return opened;
  const response = opened.value;
  const type = response.headers.get("content-type") ?? "text/html";
  if (!response.ok || !TEXT_TYPE.test(type)) {
    await discard(response);
    if (response.ok) return refuse("not_text", "That is not a web page or text (PDFs cannot be read); try another.");
    return refuse("http_error", `The site answered ${response.status}; try another page.`);
  }
  const body = await readUpTo(response, MAX_MEGABYTES * 2 ** 20);
  if (!body.ok) return body;
  if (body.value.cut) return refuse("too_large", `The page is larger than ${MAX_MEGABYTES} MB; try another.`);
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(type)?.[1];
  const content = decodeBuffer(body.value.bytes, { transportLayerEncodingLabel, defaultEncoding: "utf-8" });
  const text = /html/i.test(type) ? await readableText(content, signal) : ok(content.trim());
  if (!text.ok) return text;
  if (!text.value) return refuse("no_text", "The page has no text without its scripts; try another.");
  return ok({ source: response.url, text: text.value });
}

export async function readPage(typed: string, cancel: AbortSignal): Promise<Result<Page>> {
  const address = /^\s*[\w+.-]+:\/\//.test(typed) ? typed.trim() : `https://${typed.trim()}`;
  const known = recent.get(address);
  if (known) return ok(known);
  const page = await withTimeLimit(TIMEOUT_MS, cancel, (signal) => download(address, signal));
  if (page.ok) recent.set(address, page.value);
  return page;
}
