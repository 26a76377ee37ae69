import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { ElasticPool } from "./elastic-pool";
import { type Prisma, PrismaClient } from "./generated/client";
import { statementNamer } from "./prepared";

export type Tx = Prisma.TransactionClient;

interface Connection {
  url: string;
  pool: pg.Pool;
  prisma: PrismaClient;
}

// Next.js loads a module once per bundle, and all of them must share one pool.
const shared = globalThis as { floorDatabase?: Connection };

export function connect(url: string): void {
  const pool = new ElasticPool({
    connectionString: url,
    connectionTimeoutMillis: 30_000,
    // A frozen process must not keep its row locks.
    idle_in_transaction_session_timeout: 30_000,
  });
  // A connection that breaks fails its query and is dropped, and the next query opens another.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const transactionOptions = { maxWait: 30_000, timeout: 60_000 };
  shared.floorDatabase = {
    url,
    pool,
    prisma: new PrismaClient({
      adapter: new PrismaPg(pool, { statementNameGenerator: statementNamer() }),
      transactionOptions,
    }),
  };
}

export async function disconnect(): Promise<void> {
  const open = shared.floorDatabase;
  shared.floorDatabase = undefined;
  await open?.prisma.$disconnect();
  await open?.pool.end();
}

function connection(): Connection {
  if (!shared.floorDatabase) throw new Error("The database is not connected.");
  return shared.floorDatabase;
}

export function db(): PrismaClient {
  return connection().prisma;
}

/** For what Prisma cannot do, such as COPY. */
export function pool(): pg.Pool {
  return connection().pool;
}

export function databaseUrl(): string {
  return connection().url;
}
