import pg from "pg";
import { databaseUrl } from "./client";

const RETRY_MS = 250;

export interface Listener {
  close(): Promise<void>;
}

/**
 * Holds one connection that listens on `channel`, and opens another when it breaks. Notifications sent in between
 * are lost, so `onConnect` is the moment to look for what was missed.
 */
export function listen(channel: string, onNotify: (payload: string) => void, onConnect: () => void): Listener {
  const connectionString = databaseUrl();
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  async function open(): Promise<void> {
    const attempt = new pg.Client({ connectionString, keepAlive: true, connectionTimeoutMillis: 10_000 });
    client = attempt;
    attempt.on("error", () => void attempt.end());
    attempt.on("notification", ({ payload }) => onNotify(payload ?? ""));
    attempt.once("end", () => {
      if (!closed) retry = setTimeout(open, RETRY_MS);
    });
    try {
      await attempt.connect();
      await attempt.query(`LISTEN ${attempt.escapeIdentifier(channel)}`);
      onConnect();
    } catch {
      await attempt.end();
    }
  }

  void open();
  return {
    async close(): Promise<void> {
      closed = true;
      clearTimeout(retry);
      await client.end();
    },
  };
}
