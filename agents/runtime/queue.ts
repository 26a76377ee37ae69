import { randomUUID } from "node:crypto";
import { DBOS, type WorkflowQueue } from "@dbos-inc/dbos-sdk";
import { getExecutor } from "@dbos-inc/dbos-sdk/internal/dbos";

/** More than any one floor has traders, so a slow floor cannot take every place. */
export const WORKER_CONCURRENCY = 256;
const HANDFUL = 8;

/**
 * Starts what waits in a queue. DBOS itself only polls, once a second, and has no public way to be woken, so this
 * makes the two calls that its poll makes. It takes a handful at a time, which lets other workers take their share.
 */
export async function takeWaiting(queue: WorkflowQueue): Promise<void> {
  const executor = getExecutor();
  const { systemDatabase: system } = executor;
  const { executorID: me, applicationVersion: version } = DBOS;
  for (let taken = HANDFUL; taken === HANDFUL; ) {
    const busy = Math.max(system.countRunningWorkflowsForQueue(queue.name), WORKER_CONCURRENCY - HANDFUL);
    const claim = randomUUID();
    const ids = await system.findAndMarkStartableWorkflows(queue, me, version, undefined, busy, 0, claim);
    if (ids.length > 0) await executor.dispatchDequeuedWorkflows(ids, claim);
    taken = ids.length;
  }
}
