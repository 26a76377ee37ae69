// Postgres lets every role read its catalogues, take advisory locks and change its own settings. Only a superuser can
// revoke that, and only from everyone. So before a query runs, Postgres is asked what it resolved the query's names to.
import type pg from "pg";
import { SCHEMA } from "./views";

/** Of the functions that are not immutable, those for dates, formatting and JSON. */
const HARMLESS = `^(now$|random$|age$|date|time|extract$|interval|make_|overlaps$|generate_series$|numeric$|concat|format$|textanycat$|anytextcat$|to_(char|date|number|timestamp|jsonb?)$|json|(row|array)_to_(json|string)$)`;

/** The tables and functions which the stored parse tree of `view` refers to, and which the analyst may not use. */
export async function outOfReach(analyst: pg.Client, view: string): Promise<string[]> {
  const found = await analyst.query<{ name: string }>(
    `WITH used AS (
       SELECT DISTINCT part[1] = 'relid' AS is_table, part[2]::oid AS id
       FROM pg_rewrite, regexp_matches(ev_action::text, ':(relid|funcid|opfuncid|aggfnoid|winfnoid) (\\d+)', 'g') AS part
       WHERE ev_class = $1::regclass)
     SELECT relname::text AS name FROM used JOIN pg_class ON is_table AND oid = id
       WHERE oid <> $1::regclass AND relnamespace <> $2::regnamespace
     UNION SELECT proname || '()' FROM used JOIN pg_proc ON NOT is_table AND oid = id
       WHERE pronamespace <> 'pg_catalog'::regnamespace OR proname ~ '^pg_' OR (provolatile <> 'i' AND proname !~ $3)`,
    [view, SCHEMA, HARMLESS],
  );
  return found.rows.map(({ name }) => name);
}
