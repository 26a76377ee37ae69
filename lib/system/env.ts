/** The only module that reads the environment. A variable that is blank counts as unset. */
export function readEnv(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

const SECRET_NAME = /(_KEY|_TOKEN|_SECRET|_PASSWORD|^PUSHOVER_USER|^NTFY_TOPIC|WEBHOOK_URL)$/;

export function secretsInEnv(): string[] {
  return Object.keys(process.env).flatMap((name) => (SECRET_NAME.test(name) && readEnv(name)) || []);
}
