// DBOS spends seven round trips on a step, which is most of a round's queries. These two statements do the same work
// in its usual case and leave every other case to it. They know its tables, so its version is pinned exactly.
import { currentOwnerXid } from "@dbos-inc/dbos-sdk/internal/context";
import { getExecutor } from "@dbos-inc/dbos-sdk/internal/dbos";
import { LRUCache } from "lru-cache";
import { batched } from "@/lib/db/batched";

const findNew = batched(
  "new-steps",
  `SELECT n FROM json_to_recordset($1) AS step (n int, workflow text, number int)
   WHERE (SELECT status FROM dbos.workflow_status WHERE workflow_uuid = workflow) = 'PENDING'
     AND (SELECT true FROM dbos.operation_outputs WHERE workflow_uuid = workflow AND function_id = number) IS NULL`,
);

const recordIfOwned = batched(
  "record-steps",
  `WITH owned AS (
     SELECT * FROM json_to_recordset($1) AS step (n int, workflow text, number int, name text, "startedAt" bigint,
       "endedAt" bigint, output text, serialization text, owner text),
     LATERAL (
       SELECT application_name FROM dbos.workflow_status
       WHERE workflow_uuid = workflow AND owner_xid = owner FOR NO KEY UPDATE SKIP LOCKED
     ) status
   ), recorded AS (
     INSERT INTO dbos.operation_outputs (workflow_uuid, function_id, function_name, started_at_epoch_ms,
       completed_at_epoch_ms, output, serialization, application_name, retention_timestamp)
     SELECT workflow, number, name, "startedAt", "endedAt", output, serialization, application_name, "endedAt" FROM owned
   ) SELECT n FROM owned`,
);

/** Steps come one at a time, so recording one has just shown that the workflow is still ours and the next is new. */
const justRecorded = new LRUCache<string, true>({ max: 1000, ttl: 100, ttlResolution: 0 });
const stepKey = (workflowId: string, step: number): string => `${currentOwnerXid(workflowId)} ${workflowId} ${step}`;

/** False on any error too: DBOS then tries for itself, and it knows which errors to wait out. */
const isAnswered = (row: Promise<unknown>): Promise<boolean> => row.then(Boolean, () => false);

/** Call once DBOS is launched. */
export function quickenSteps(): void {
  const system = getExecutor().systemDatabase;
  const lookUp = system.getOperationResultAndThrowIfCancelled.bind(system);
  const record = system.recordOperationResult.bind(system);

  // The look-up before every step makes this check as well.
  system.checkIfCanceled = async (): Promise<void> => {};
  system.getOperationResultAndThrowIfCancelled = async (workflow, number) => {
    const isNew = justRecorded.has(stepKey(workflow, number - 1)) || (await isAnswered(findNew({ workflow, number })));
    return isNew ? undefined : lookUp(workflow, number);
  };
  system.recordOperationResult = async (...args) => {
    const [workflow, number, name, , startedAt, endedAt, { output, serialization, ...unusual } = {}] = args;
    const step = {
      workflow,
      number,
      name,
      startedAt,
      endedAt,
      output,
      serialization,
      owner: currentOwnerXid(workflow),
    };
    if (Object.keys(unusual).length > 0 || !(await isAnswered(recordIfOwned(step)))) return record(...args);
    justRecorded.set(stepKey(workflow, number), true);
  };
}
