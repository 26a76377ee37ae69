import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import pg from "pg";
import { databaseUrl } from "@/lib/db/client";
import { withSession } from "@/lib/db/session";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { plainLine } from "@/lib/system/plain-text";
import { outOfReach } from "./reach";
import { logInAsAnalyst } from "./role";
import { SCHEMA } from "./views";

export type Cell = string | number | boolean | null;

export interface SqlRows {
  columns: string[];
  rows: Cell[][];
  /** There were more rows than the limits on rows and bytes let through. */
  truncated: boolean;
}

export const SQL_LIMITS = { chars: 10_000, seconds: 5, rows: 500, bytes: 250_000, memoryMb: 256, waiting: 20 };

const QUERY = "pg_temp.analyst_query";
const MEMORY_LOOK_MS = 20;
const TIMED_OUT = "57014";
/** By Postgres's error code: bad syntax, and two columns of one name. */
const REMEDIES: Record<string, string> = {
  "42601": "Give one SELECT statement.",
  "42701": "Give each column a name of its own, with AS.",
};

/** One query runs at a time, so all of them together stay within the limits of one. */
const queue = new PQueue({ concurrency: 1 });

/** Runs one SELECT over the analyst's views. `unavailable` means that no other query would fare better. */
export async function runAnalystSql(sql: string, seconds = SQL_LIMITS.seconds): Promise<Result<SqlRows>> {
  if (sql.length > SQL_LIMITS.chars) {
    return refuse("too_large", `The query is over ${SQL_LIMITS.chars} characters; shorten it.`);
  }
  if (sql.includes("\0")) return refuse("invalid_input", "The query holds a NUL character; remove it.");
  if (queue.size >= SQL_LIMITS.waiting) return refuse("too_many", "Too many queries are waiting; try again shortly.");
  const url = databaseUrl();
  return queue.add(() =>
    withSession(url, async (owner) => {
      // A frozen process must not keep the others waiting for ever.
      await owner.query(
        "SET idle_session_timeout = '1min'; SELECT pg_advisory_lock(hashtext('trading-floor analyst'))",
      );
      const login = await logInAsAnalyst(owner, url);
      // Nothing is ever committed: closing the session rolls it back.
      return login.ok ? supervise(owner, login.value, sql, seconds).finally(() => login.value.end()) : login;
    }),
  );
}

async function supervise(owner: pg.Client, analyst: pg.Client, sql: string, seconds: number): Promise<Result<SqlRows>> {
  const { pid } = (await analyst.query("SELECT pg_backend_pid() AS pid")).rows[0];
  const ended = new AbortController();
  const outgrew = watchMemory(owner, pid, ended.signal);
  // An error can quote a value of any size, and the driver would hold all of it.
  const { stream } = analyst.connection;
  let received = 0;
  stream.on("data", (chunk: Buffer) => {
    received += chunk.length;
    if (received > 2 * SQL_LIMITS.bytes) stream.destroy();
  });
  try {
    return await select(analyst, sql, seconds);
  } catch (error) {
    ended.abort();
    if (await outgrew) return refuse("too_large", `The query took over ${SQL_LIMITS.memoryMb} MB; ask for less.`);
    if (received > 2 * SQL_LIMITS.bytes) return refuse("too_large", "The query failed on a huge value; ask for less.");
    if (!(error instanceof pg.DatabaseError)) throw error;
    if (error.code === TIMED_OUT) return refuse("too_slow", `The query ran past ${seconds} seconds; narrow it.`);
    const remedy = error.hint ?? REMEDIES[error.code ?? ""] ?? "Mend the query.";
    return refuse("invalid_input", `${plainLine(error.message, 300)}. ${remedy}`);
  } finally {
    ended.abort();
    await outgrew;
  }
}

async function select(analyst: pg.Client, sql: string, seconds: number): Promise<Result<SqlRows>> {
  await analyst.query(`BEGIN READ WRITE; SET search_path = ${SCHEMA}; SET statement_timeout = ${seconds * 1000};
    SET timezone = 'America/New_York'; SET work_mem = '8MB'; SET max_parallel_workers_per_gather = 0; SET jit = off;
    SET idle_in_transaction_session_timeout = '30s'`);
  // As a view it is parsed but not run, and can only be a SELECT. The extended protocol takes a single statement.
  await analyst.query({ text: `CREATE VIEW ${QUERY} AS ${sql}`, queryMode: "extended" } as pg.QueryConfig);
  await analyst.query("SET TRANSACTION READ ONLY");
  const forbidden = await outOfReach(analyst, QUERY);
  if (forbidden.length > 0) {
    return refuse(
      "forbidden",
      `The analyst may not use ${forbidden.join(", ")}; keep to its views and plain functions.`,
    );
  }
  const names = await analyst.query(
    `SELECT attname FROM pg_attribute WHERE attrelid = '${QUERY}'::regclass AND attnum > 0 ORDER BY attnum`,
  );
  const columns = names.rows.map(({ attname }): string => attname);
  const found = await analyst.query<{ line: string | null }>(
    `SELECT CASE WHEN sum(octet_length(line)) OVER (ROWS UNBOUNDED PRECEDING) <= ${SQL_LIMITS.bytes} THEN line END AS line
     FROM (SELECT to_json(q.*)::text AS line FROM ${QUERY} q LIMIT ${SQL_LIMITS.rows + 1}) lines`,
  );
  const records = found.rows.slice(0, SQL_LIMITS.rows).flatMap(({ line }) => (line ? [JSON.parse(line)] : []));
  const rows = records.map((record) => columns.map((column) => cellOf(record[column])));
  return ok({ columns, rows, truncated: rows.length < found.rows.length });
}

function cellOf(value: unknown): Cell {
  if (typeof value === "string") return value.replace(/[\0\p{Surrogate}]/gu, "");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : (value as Cell);
}

/**
 * Postgres has no limit on a session's memory, so this ends one that grows too large, and says whether it did.
 * It takes a superuser and a server on Linux.
 */
async function watchMemory(owner: pg.Client, pid: number, signal: AbortSignal): Promise<boolean> {
  const look = `SELECT pg_terminate_backend(${pid})
    WHERE substring(pg_read_file('/proc/${pid}/status') FROM 'RssAnon:\\s*(\\d+)')::bigint > ${SQL_LIMITS.memoryMb * 1024}`;
  try {
    do await sleep(MEMORY_LOOK_MS, undefined, { signal });
    while ((await owner.query(look)).rowCount === 0);
    return true;
  } catch {
    return false;
  }
}
