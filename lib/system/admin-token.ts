import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addSecret, readEnv } from "./env";
import { floorHome } from "./paths";

/** FLOOR_ADMIN_TOKEN, or a token that is generated once and kept in the data folder. */
export function adminToken(): string {
  const chosen = readEnv("FLOOR_ADMIN_TOKEN");
  if (chosen) return chosen;
  const file = join(floorHome(), "admin-token");
  const kept = existsSync(file) && readFileSync(file, "utf8").trim();
  const token = kept || randomBytes(24).toString("hex");
  if (!kept) writeFileSync(file, token, { mode: 0o600 });
  addSecret(token);
  return token;
}
