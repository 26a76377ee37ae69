import { joinEmbeddedPostgres } from "@/lib/db/embedded/server";
import { migrate } from "@/lib/db/migrate";
import { addPasswordOf, readEnv } from "@/lib/system/env";
import { floorHome, migrationsFolder } from "@/lib/system/paths";
import { tell } from "./output";

/** Keeps a migrated database up while `work` runs: DATABASE_URL's, or the built-in one. Loads no Prisma. */
export async function withDatabaseUrl<Value>(work: (url: string) => Promise<Value>): Promise<Value> {
  const external = readEnv("DATABASE_URL");
  const server = external ? { url: external, leave: undefined } : await joinEmbeddedPostgres(floorHome(), tell);
  try {
    addPasswordOf(server.url);
    await migrate(server.url, migrationsFolder());
    return await work(server.url);
  } finally {
    await server.leave?.();
  }
}
