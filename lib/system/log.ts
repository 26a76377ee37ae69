import { type Logger, pino, stdTimeFunctions } from "pino";
import { readEnv } from "./env";
import { redact } from "./redact";

/** JSON lines on stderr, so that stdout is left to a command's result. */
export const log: Logger = pino(
  {
    level: readEnv("LOG_LEVEL")?.toLowerCase() ?? "info",
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    hooks: { streamWrite: redact },
  },
  process.stderr,
);
