import { DBOS, type WorkflowQueue } from "@dbos-inc/dbos-sdk";
import { registerInternalQueue } from "@dbos-inc/dbos-sdk/eventreceiver";
import { WORKER_CONCURRENCY } from "@/agents/runtime/queue";

/** Live floors have a queue of their own, so no number of replays can keep them waiting. */
export interface Queues {
  live: WorkflowQueue;
  replays: WorkflowQueue;
  /** Absent on a worker that runs one floor only. */
  desks?: WorkflowQueue;
}

export async function openQueues(idPrefix: string | undefined): Promise<Queues> {
  const limits = { workerConcurrency: WORKER_CONCURRENCY };
  if (idPrefix) {
    const own = registerInternalQueue(`floor:${idPrefix}`, limits);
    return { live: own, replays: own };
  }
  const open = (name: string): Promise<WorkflowQueue> => DBOS.registerQueue(name, limits);
  return { live: await open("live"), replays: await open("replays"), desks: await open("desks") };
}

/** Only a live floor's cycles have a deadline. */
export function queueFor(queues: Queues, cycle: { deadline: Date | null }): WorkflowQueue {
  return cycle.deadline ? queues.live : queues.replays;
}

/** A worker that runs one desk job has its own queue for it. */
export function deskQueue(queues: Queues): WorkflowQueue {
  return queues.desks ?? queues.live;
}
