import { DBOSClient } from "@dbos-inc/dbos-sdk";
import { databaseUrl, pool } from "@/lib/db/client";
import { DESK_CHANNEL } from "@/lib/desks/runs";
import type { Workflows } from "./workflows";

export const APPLICATION = "trading-floor";
/** For every workflow that is not a trader's cycle. */
export const DESK_QUEUE = "desks";

/** The client is only a view of the shared pool, so one is made for each use. */
export async function withWorkflowClient<Value>(work: (client: DBOSClient) => Promise<Value>): Promise<Value> {
  const options = { systemDatabaseUrl: databaseUrl(), systemDatabasePool: pool(), applicationName: APPLICATION };
  const client = await DBOSClient.create(options);
  return work(client).finally(() => client.destroy());
}

/** Hands a workflow to the workers, from a route or a command. Starting the same `id` again does nothing. */
export async function startWorkflow<Name extends keyof Workflows>(
  name: Name,
  id: string,
  ...args: Parameters<Workflows[Name]>
): Promise<void> {
  const options = { workflowName: name, workflowID: id, queueName: DESK_QUEUE };
  await withWorkflowClient((client) => client.enqueue(options, ...(args as unknown[])));
  await pool().query(`NOTIFY ${DESK_CHANNEL}`);
}
