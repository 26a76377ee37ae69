import { redact } from "./redact";

/** Outside text made fit to store and show: no keys, no NUL or half of a surrogate pair, and at most `maxChars` long. */
export function plainText(text: string, maxChars: number): string {
  const clean = redact(text.replaceAll("\0", "")).trim();
  const clipped = clean.length > maxChars ? `${clean.slice(0, maxChars - 1)}…` : clean;
  return clipped.replace(/\p{Surrogate}/gu, "");
}

export function plainLine(text: string, maxChars: number): string {
  return plainText(text.replace(/\s+/g, " "), maxChars);
}

/** What is inside a Markdown code fence, if that is all that the text is. */
export function unfenced(text: string): string {
  return /^```[\w-]*[ \t]*\r?\n(.*)```$/s.exec(text.trim())?.[1] ?? text;
}
