import { secretsInEnv } from "./env";

/** Shorter values are placeholders ("none", "ollama") that ordinary text may hold. */
const MIN_SECRET_CHARS = 8;

/** Apply to any text from outside before it is stored, logged, shown or sent on. */
export function redact(text: string): string {
  return secretsInEnv()
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .reduce((clean, secret) => clean.replaceAll(secret, "[redacted]"), text);
}
