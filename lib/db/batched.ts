import { setImmediate } from "node:timers/promises";
import { pool } from "./client";

interface Batch<Row> {
  items: object[];
  rows: Promise<Map<number, Row>>;
}

/**
 * A statement for which a round trip costs more than the work. All who call it in one turn of the event loop share
 * one, and one commit. `text` gets their items as a JSON array in $1, and answers each by a row with the item's `n`.
 */
export function batched<Row>(name: string, text: string): (item: object) => Promise<Row | undefined> {
  let open: Batch<Row> | undefined;

  async function send(items: object[]): Promise<Map<number, Row>> {
    await setImmediate();
    open = undefined;
    const { rows } = await pool().query({ name, text, values: [JSON.stringify(items)] });
    return new Map(rows.map((row) => [row.n, row]));
  }

  return async (item) => {
    const items = open?.items ?? [];
    open ??= { items, rows: send(items) };
    const n = items.length;
    items.push({ ...item, n });
    return (await open.rows).get(n);
  };
}
