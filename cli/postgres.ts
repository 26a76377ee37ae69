import { joinEmbeddedPostgres } from "@/lib/db/embedded/server";
import { addPasswordOf, readEnv } from "@/lib/system/env";
import { floorHome } from "@/lib/system/paths";
import { tell } from "./output";

/** Gives `work` the address of DATABASE_URL's server, or of the built-in one, which it keeps up meanwhile. */
export async function withPostgres<Value>(work: (url: string) => Promise<Value>): Promise<Value> {
  const external = readEnv("DATABASE_URL");
  if (external) return work(external);
  const server = await joinEmbeddedPostgres(floorHome(), tell);
  addPasswordOf(server.url);
  return work(server.url).finally(server.leave);
}
