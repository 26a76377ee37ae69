import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, inject } from "vitest";
import { connect, disconnect } from "@/lib/db/client";

async function administer(sql: string) {
  const admin = new pg.Client(inject("postgres").server);
  await admin.connect();
  await admin.query(sql).finally(() => admin.end());
}

/** A new, migrated database on the test server. */
export async function createDatabase() {
  const { server, template } = inject("postgres");
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await administer(`CREATE DATABASE ${name} TEMPLATE ${template}`);
  return { url: new URL(`/${name}`, server).href, drop: () => administer(`DROP DATABASE ${name} WITH (FORCE)`) };
}

/** Connects `db()` to a database of this test file's own. */
export function useDatabase() {
  let database;
  beforeAll(async () => {
    database = await createDatabase();
    connect(database.url);
  });
  afterAll(async () => {
    await disconnect();
    await database.drop();
  });
}
