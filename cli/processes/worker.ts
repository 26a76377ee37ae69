import { connect } from "@/lib/db/client";
import { readEnv } from "@/lib/system/env";
import { runChild } from "./child";

await runChild(async () => {
  connect(readEnv("DATABASE_URL") ?? "");
  return { stop: async (): Promise<void> => {} };
});
