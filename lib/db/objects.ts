import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { migrationsIn } from "./migrate";

const CREATION =
  /^CREATE (?:OR REPLACE |UNLOGGED )?(TABLE|VIEW|SEQUENCE|TYPE|FUNCTION) (?:IF NOT EXISTS )?("\w+"|\w+)/gm;

export interface Table {
  name: string;
  columns: string[];
}

/** All that the migrations create, with names as SQL spells them. Whatever else the database holds is not ours. */
async function ownObjects(folder: string): Promise<{ kind: string; name: string }[]> {
  const names = await migrationsIn(folder);
  const scripts = await Promise.all(names.map((name) => readFile(join(folder, name, "migration.sql"), "utf8")));
  return [...scripts.join("\n").matchAll(CREATION)].map(([, kind = "", name = ""]) => ({ kind, name }));
}

/** Our tables as they now stand in the database. Names are quoted for SQL. */
export async function ownTables(client: pg.Client, folder: string): Promise<Table[]> {
  const names = (await ownObjects(folder)).filter(({ kind }) => kind === "TABLE").map(({ name }) => name);
  const tables = await client.query<Table>(
    `SELECT attrelid::regclass::text AS name, array_agg(quote_ident(attname) ORDER BY attnum) AS columns
     FROM pg_attribute
     WHERE attrelid IN (SELECT to_regclass(unnest($1::text[]))) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY attrelid ORDER BY attrelid::regclass::text COLLATE "C"`,
    [names],
  );
  return tables.rows;
}

export async function dropOwnObjects(client: pg.Client, folder: string): Promise<void> {
  const drops = (await ownObjects(folder)).map(({ kind, name }) => `DROP ${kind} IF EXISTS ${name} CASCADE;`);
  await client.query(`${drops.join("\n")} DROP TABLE IF EXISTS _prisma_migrations;`);
}
