import { randomUUID } from "node:crypto";
import { DBOS, type WorkflowQueue } from "@dbos-inc/dbos-sdk";
import { registerInternalQueue } from "@dbos-inc/dbos-sdk/eventreceiver";
import { getExecutor } from "@dbos-inc/dbos-sdk/internal/dbos";
import { DESK_QUEUE } from "./client";

/** Live floors have a queue of their own, so no number of replays can keep them waiting. */
export interface Queues {
  live: WorkflowQueue;
  replays: WorkflowQueue;
  /** Absent on a worker that runs one floor only. */
  desks?: WorkflowQueue;
}

/** More than any one floor has traders, so a slow floor cannot take every place. */
const WORKER_CONCURRENCY = 256;
const HANDFUL = 8;

export async function openQueues(onlyFloorId: string | undefined): Promise<Queues> {
  const limits = { workerConcurrency: WORKER_CONCURRENCY };
  if (onlyFloorId) {
    const own = registerInternalQueue(`floor:${onlyFloorId}`, limits);
    return { live: own, replays: own };
  }
  const open = (name: string): Promise<WorkflowQueue> => DBOS.registerQueue(name, limits);
  return { live: await open("live"), replays: await open("replays"), desks: await open(DESK_QUEUE) };
}

/** Only a live floor's cycles have a deadline. */
export function queueFor(queues: Queues, cycle: { deadline: Date | null }): WorkflowQueue {
  return cycle.deadline ? queues.live : queues.replays;
}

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
