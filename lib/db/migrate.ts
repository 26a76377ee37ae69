import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";

const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** Applies Prisma's migration folders without its CLI, which would download an engine. All or nothing. */
export async function migrate(url: string, folder: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query("BEGIN; SELECT pg_advisory_xact_lock(hashtext('trading-floor migrations'))");
    await client.query(HISTORY_TABLE);
    const history = await client.query<{ migration_name: string }>("SELECT migration_name FROM _prisma_migrations");
    const applied = new Set(history.rows.map((row) => row.migration_name));
    const names = (await readdir(folder)).filter((name) => /^\d/.test(name) && !applied.has(name));
    for (const name of names.sort()) {
      const sql = await readFile(join(folder, name, "migration.sql"), "utf8");
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), createHash("sha256").update(sql).digest("hex"), name],
      );
    }
    await client.query("COMMIT");
  } finally {
    await client.end();
  }
}
