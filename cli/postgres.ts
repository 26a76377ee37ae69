import { accessSync, constants } from "node:fs";
import { joinEmbeddedPostgres } from "@/lib/db/embedded/server";
import { addPasswordOf, readEnv } from "@/lib/system/env";
import { floorHome } from "@/lib/system/paths";
import { CommandRefused, tell } from "./output";

export function checkHome(): void {
  try {
    accessSync(floorHome(), constants.W_OK);
  } catch (error) {
    const { path, code } = error as NodeJS.ErrnoException;
    throw new CommandRefused(
      `The data folder ${path} cannot be written (${code}); set FLOOR_HOME to a folder that can.`,
    );
  }
}

/** Gives `work` the address of DATABASE_URL's server, or of the built-in one, which it keeps up meanwhile. */
export async function withPostgres<Value>(work: (url: string) => Promise<Value>): Promise<Value> {
  const external = readEnv("DATABASE_URL");
  if (external) return work(external);
  checkHome();
  const server = await joinEmbeddedPostgres(floorHome(), tell);
  addPasswordOf(server.url);
  return work(server.url).finally(server.leave);
}
