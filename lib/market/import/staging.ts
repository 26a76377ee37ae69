import type { PoolClient } from "pg";
import type { Day } from "@/lib/domain/calendar";
import type { NewsItem } from "@/lib/domain/market-data";
import { counted } from "@/lib/domain/spelling";
import type { Bar, Dividend, Split } from "../bars";
import { copyInto, copyValue, type Value } from "./copy";
import type { Remark } from "./notes";
import { LIMITS } from "./options";
import { ImportProblem } from "./problem";

/** A filing's figures, in the order of their columns. */
export const FIGURES = [
  ...["revenue", "operating_income", "net_income", "eps_diluted"],
  ...["assets", "liabilities", "equity", "operating_cash_flow"],
] as const;

export type RowKind = "bar" | "split" | "dividend" | "filing" | "news";
/** Each is a table's columns after the dataset's id and the symbol; money is in millionths. */
export type Group = { symbol: string } & Record<RowKind, Value[][]>;
type StagedRow = [group: string, kind: RowKind, key: string, content: string, source: number, index: number];

const FLUSH_CHARS = 1e6;
const FETCH_ROWS = 5000;

/** A figure too large to store is as good as missing, and the gate holds its bar back. */
function millionths(dollars: number): number {
  return Math.abs(dollars) < 1e9 ? Math.round(dollars * 1e6) : 0;
}

/**
 * Rows arrive in any order and number. Postgres sorts them in a temporary table,
 * and hands them back one symbol (or one day's news) at a time.
 */
export class Staging {
  readonly dividendsInPrices = new Set<string>();
  readonly remarks = new Map<Remark, { count: number; first: string }>();
  /** Rows on closed days, by weekday from Sunday. */
  readonly closedByWeekday = [0, 0, 0, 0, 0, 0, 0];
  private readonly sources: ((index: number) => string)[] = [];
  private lines = "";
  private rows = 0;

  private constructor(private readonly client: PoolClient) {}

  /** Lasts until the client's transaction ends. */
  static async open(client: PoolClient): Promise<Staging> {
    await client.query(`CREATE TEMP TABLE staged ("group" text COLLATE "C", kind text COLLATE "C", key text COLLATE "C",
      content text COLLATE "C", source int, index int) ON COMMIT DROP`);
    return new Staging(client);
  }

  /** `place` names a row of the source whose rows follow. */
  startSource(place: (index: number) => string): void {
    this.sources.push(place);
  }

  remark(remark: Remark, place: string, count = 1): void {
    const earlier = this.remarks.get(remark);
    if (count > 0) this.remarks.set(remark, { count: (earlier?.count ?? 0) + count, first: earlier?.first ?? place });
  }

  closedDay(day: Day, place: string): void {
    const weekday = new Date(day).getUTCDay();
    this.closedByWeekday[weekday] = (this.closedByWeekday[weekday] ?? 0) + 1;
    this.remark("closedDays", place);
  }

  bar(symbol: string, { day, open, high, low, close, volume }: Bar, index: number): void {
    const prices = `${millionths(open)},${millionths(high)},${millionths(low)},${millionths(close)}`;
    this.add(symbol, "bar", day, `["${day}",${prices},${volume}]`, index);
  }

  split(symbol: string, { day, from, to }: Split, index: number): void {
    this.add(symbol, "split", day, JSON.stringify([day, from, to]), index);
  }

  dividend(symbol: string, { day, amount }: Dividend, index: number): void {
    if (millionths(amount) > 0) this.add(symbol, "dividend", day, JSON.stringify([day, millionths(amount)]), index);
  }

  filing(symbol: string, periodEnd: Day, filed: Day, figures: (number | null)[], index: number): void {
    this.add(symbol, "filing", `${periodEnd} (filed ${filed})`, JSON.stringify([periodEnd, filed, ...figures]), index);
  }

  news({ publishedAt, symbols, title, summary, source, url }: NewsItem, index: number): void {
    const at = publishedAt.toISOString();
    const content = JSON.stringify([
      at,
      `{${symbols.map((symbol) => `"${symbol}"`)}}`,
      title,
      summary,
      source,
      url ?? null,
    ]);
    this.add(`news of ${at.slice(0, 10)}`, "news", at, copyValue(content), index);
  }

  private add(group: string, kind: RowKind, key: string, content: string | number, index: number): void {
    this.lines += `${group}\t${kind}\t${key}\t${content}\t${this.sources.length - 1}\t${index}\n`;
    this.rows += 1;
    if (this.rows > LIMITS.rows) {
      throw new ImportProblem("too_large", `A dataset holds at most ${counted(LIMITS.rows, "row")}; import fewer.`);
    }
  }

  async flushIfFull(limit = FLUSH_CHARS): Promise<void> {
    if (this.lines.length < limit) return;
    await copyInto(this.client, "staged", this.lines);
    this.lines = "";
  }

  private place([, , , , source, index]: StagedRow): string {
    return this.sources[source]?.(index) ?? "";
  }

  private refuseClash(earlier: StagedRow, later: StagedRow): never {
    const [symbol, kind, key] = later;
    const places = `${this.place(earlier)} and ${this.place(later)}`;
    const remedy = kind === "bar" ? "keep one (only daily bars can be imported)" : "make them one row";
    throw new ImportProblem("invalid_file", `${places} give ${symbol} two different ${kind}s for ${key}; ${remedy}.`);
  }

  /** In one order whatever the files' was, and with repeats left out. */
  async *groups(): AsyncIterable<Group> {
    await this.flushIfFull(0);
    await this.client.query(
      `DECLARE sorted NO SCROLL CURSOR FOR SELECT * FROM staged ORDER BY "group", kind, key, content`,
    );
    let group: Group | undefined;
    let last: StagedRow | undefined;
    for (;;) {
      const { rows } = await this.client.query<StagedRow>({
        text: `FETCH ${FETCH_ROWS} FROM sorted`,
        rowMode: "array",
      });
      if (rows.length === 0) break;
      for (const row of rows) {
        const [symbol, kind, key, content] = row;
        if (group?.symbol !== symbol) {
          if (group) yield group;
          group = { symbol, bar: [], split: [], dividend: [], filing: [], news: [] };
          last = undefined;
        }
        const sameKey = last?.[2] === key && last[1] === kind;
        if (sameKey && last?.[3] === content) this.remark("repeats", this.place(row));
        else if (last && sameKey && kind !== "news") this.refuseClash(last, row);
        else if (group[kind].push(JSON.parse(content)) > LIMITS.groupRows) {
          throw new ImportProblem(
            "too_large",
            `There are over ${counted(LIMITS.groupRows, "row")} for ${symbol}; import fewer.`,
          );
        }
        last = row;
      }
    }
    if (group) yield group;
    await this.client.query("CLOSE sorted");
  }
}
