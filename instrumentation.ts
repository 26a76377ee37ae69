import { connect } from "@/lib/db/client";
import { invariant } from "@/lib/domain/result";
import { readEnv } from "@/lib/system/env";

/** Next.js calls this once, before it serves the first request. */
export function register(): void {
  const url = readEnv("DATABASE_URL");
  invariant(url, "the web server was started without DATABASE_URL; run it with `trading-floor start`");
  connect(url);
}
