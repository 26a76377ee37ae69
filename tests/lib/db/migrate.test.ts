import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/lib/db/migrate";
import { withSession } from "@/lib/db/session";
import { sqlBetween } from "@/scripts/schema-diff";
import { createDatabase } from "@/tests/support/database";

async function database(kind?: "empty") {
  const { url, drop } = await createDatabase(kind);
  onTestFinished(drop);
  return url;
}

const facts = (url, sql) =>
  withSession(url, async (client) => (await client.query(sql)).rows.map((row) => JSON.stringify(row)).sort());

const COLUMNS = `SELECT table_name, column_name, udt_name, is_nullable, column_default FROM information_schema.columns
  WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'
  UNION ALL SELECT enumtypid::regtype::text, enumlabel, '', '', '' FROM pg_enum`;
const KEYS = `SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
  UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'`;

test("the migrations build what the Prisma schema describes", async () => {
  const files = readdirSync("prisma/schema").map((path) => ({
    path,
    content: readFileSync(`prisma/schema/${path}`, "utf8"),
  }));
  const [migrated, described] = [await database(), await database("empty")];
  await withSession(described, async (client) => client.query(await sqlBetween([], files)));
  expect(await facts(migrated, COLUMNS)).toEqual(await facts(described, COLUMNS));
  // The migrations add partial indexes, which Prisma's language lacks.
  expect(await facts(migrated, KEYS)).toEqual(expect.arrayContaining(await facts(described, KEYS)));
});

test("processes that start together migrate once", async () => {
  const url = await database("empty");
  await Promise.all([1, 2, 3].map(() => migrate(url, "prisma/migrations")));
  const history = "SELECT migration_name FROM _prisma_migrations";
  expect(await facts(url, history)).toEqual(await facts(await database(), history));
});

test("a database newer than the program is refused", async () => {
  const url = await database();
  await facts(url, "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '9999_later')");
  await expect(migrate(url, "prisma/migrations")).rejects.toThrow(/newer Trading Floor.*9999_later/);
});

test("a table of the same name that is not ours is left alone", async () => {
  const url = await database("empty");
  await facts(url, `CREATE TABLE "Account" AS SELECT 1 AS n`);
  await expect(migrate(url, "prisma/migrations")).rejects.toThrow(`"Account" already exists`);
  expect(await facts(url, COLUMNS)).toHaveLength(1);
});
