import { finished } from "node:stream/promises";
import type { PoolClient } from "pg";
import { from as copyFrom } from "pg-copy-streams";

export type Value = string | number | null;

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** One value in COPY's text format. */
export function copyValue(value: Value): string | number {
  if (typeof value !== "string") return value ?? "\\N";
  return value.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character] ?? character);
}

export async function copyInto(client: PoolClient, target: string, lines: string): Promise<void> {
  if (lines) await finished(client.query(copyFrom(`COPY ${target} FROM STDIN`)).end(lines));
}
