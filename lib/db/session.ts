import pg from "pg";
import { DatabaseProblem } from "./problem";

const CONNECT_TIMEOUT_MS = 10_000;

/** Runs `work` on a connection of its own. Closing it rolls back whatever was not committed. */
export async function withSession<Value>(url: string, work: (client: pg.Client) => Promise<Value>): Promise<Value> {
  if (!/^postgres(ql)?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new DatabaseProblem(
      "DATABASE_URL is not a Postgres address: write postgres://user:password@host:5432/database (with any # / or ? in the password percent-encoded), or unset it to use the built-in server.",
    );
  }
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  client.on("error", () => {}); // The query in flight rejects with the same error.
  try {
    await client.connect().catch((error: NodeJS.ErrnoException) => {
      throw new DatabaseProblem(
        `Postgres at ${client.host}:${client.port} cannot be used (${error.message || error.code}): check DATABASE_URL and that the server is running.`,
      );
    });
    return await work(client);
  } finally {
    await client.end();
  }
}
