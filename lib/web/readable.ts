import { setImmediate as breathe } from "node:timers/promises";
import { Readability } from "@mozilla/readability";
import { Parser } from "htmlparser2";
import { parseHTML } from "linkedom";
import { ok, type Result, refuse } from "@/lib/domain/result";

interface Scan {
  title: string;
  text: string;
  /** About what Readability's time grows with: nodes, the length of texts and, steeply, depth. */
  weight: number;
}

/** Browsers stop nesting here too. */
const MAX_DEPTH = 512;
/** Readability cannot be interrupted, so a heavier page is given whole, less its menus, rather than as an article. */
const MAX_ARTICLE_WEIGHT = 60_000;
const ELEMENT_WEIGHT = 10;
const SLICE_CHARS = 16_384;

const UNREAD = /^(script|style|noscript|template|svg|iframe|nav|footer|select|button|title)$/;
const BLOCK = /^(p|div|br|hr|li|tr|dt|dd|h[1-6]|pre|table|section|article|header|blockquote|figcaption)$/;
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

function isHidden(attributes: Record<string, string>): boolean {
  return "hidden" in attributes || attributes["aria-hidden"] === "true" || HIDDEN_STYLE.test(attributes.style ?? "");
}

/** One pass with no tree, in slices, so that other cycles run meanwhile. */
async function scan(html: string, signal: AbortSignal): Promise<Result<Scan>> {
  const parts: string[] = [];
  let [title, depth, deepest, weight] = ["", 0, 0, 0];
  let unread: { name: string; depth: number } | undefined;
  const parser = new Parser({
    onopentag(name, attributes): void {
      depth += 1;
      deepest = Math.max(deepest, depth);
      weight += ELEMENT_WEIGHT + Object.keys(attributes).length + depth * (1 + depth / 16);
      if (unread) return;
      if (UNREAD.test(name) || isHidden(attributes)) unread = { name, depth };
      else if (BLOCK.test(name)) parts.push(name === "li" ? "\n- " : "\n");
    },
    ontext(text): void {
      weight += (depth + 1) * (1 + text.length / (unread ? 1000 : 50));
      if (!unread) parts.push(text.replace(/\s+/g, " "));
      else if (unread.name === "title") title += text;
    },
    oncomment(): void {
      weight += depth + 1;
    },
    onclosetag(name): void {
      if (unread?.depth === depth) unread = undefined;
      else if (!unread && BLOCK.test(name)) parts.push("\n");
      else if (!unread && (name === "td" || name === "th")) parts.push(" | ");
      depth -= 1;
    },
  });
  for (let start = 0; start < html.length; start += SLICE_CHARS) {
    parser.write(html.slice(start, start + SLICE_CHARS));
    if (deepest > MAX_DEPTH) return refuse("too_deep", `The page nests more than ${MAX_DEPTH} deep; try another.`);
    if (signal.aborted) return refuse("unreachable", "The page took too long to read; try another.");
    await breathe();
  }
  parser.end();
  const lines = parts.join("").replace(/ {2,}/g, " ").split("\n");
  const text = lines.map((line) => line.trim().replace(/ \|$/, "")).filter((line) => line && line !== "-");
  return ok({ title: title.replace(/\s+/g, " ").trim(), text: text.join("\n"), weight });
}

function articleIn(html: string): string | undefined {
  try {
    return new Readability(parseHTML(html).document).parse()?.content ?? undefined;
  } catch {
    // It throws on a fragment with no body, which has no clutter to remove either.
    return undefined;
  }
}

/** A page's title and main text, a line to each paragraph or table row. */
export async function readableText(html: string, signal: AbortSignal): Promise<Result<string>> {
  const whole = await scan(html, signal);
  if (!whole.ok) return whole;
  const content = whole.value.weight <= MAX_ARTICLE_WEIGHT && articleIn(html);
  const article = content ? await scan(content, signal) : whole;
  const text = (article.ok && article.value.text) || whole.value.text;
  return ok(text && `${whole.value.title}\n${text}`.trim());
}
