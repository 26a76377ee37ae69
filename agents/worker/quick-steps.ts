// DBOS spends seven round trips on a step, which is most of a round's queries. These two statements do the same work
// in its usual case and leave every other case to it. They know its tables, so its version is pinned exactly.
import { currentOwnerXid } from "@dbos-inc/dbos-sdk/internal/context";
import { getExecutor } from "@dbos-inc/dbos-sdk/internal/dbos";
import { LRUCache } from "lru-cache";
import { pool } from "@/lib/db/client";

const IS_NEW = {
  name: "step-is-new",
  text: `SELECT FROM dbos.workflow_status WHERE workflow_uuid = $1 AND status = 'PENDING'
    AND NOT EXISTS (SELECT FROM dbos.operation_outputs WHERE workflow_uuid = $1 AND function_id = $2)`,
};

const RECORD_IF_OWNED = {
  name: "record-step",
  text: `INSERT INTO dbos.operation_outputs (workflow_uuid, function_id, function_name, started_at_epoch_ms,
      completed_at_epoch_ms, output, serialization, application_name, retention_timestamp)
    SELECT workflow_uuid, $2, $3, $4, $5, $6, $7, application_name, $5 FROM dbos.workflow_status
    WHERE workflow_uuid = $1 AND owner_xid = $8 FOR NO KEY UPDATE`,
};

/** Steps come one at a time, so recording one has just shown that the workflow is still ours and the next is new. */
const justRecorded = new LRUCache<string, true>({ max: 1000, ttl: 100, ttlResolution: 0 });
const stepKey = (workflowId: string, step: number): string => `${currentOwnerXid(workflowId)} ${workflowId} ${step}`;

/** False on any error too: DBOS then tries for itself, and it knows which errors to wait out. */
async function touchesOneRow(statement: { name: string; text: string }, values: unknown[]): Promise<boolean> {
  const result = await pool()
    .query({ ...statement, values })
    .catch(() => undefined);
  return result?.rowCount === 1;
}

/** Call once DBOS is launched. */
export function quickenSteps(): void {
  const system = getExecutor().systemDatabase;
  const lookUp = system.getOperationResultAndThrowIfCancelled.bind(system);
  const record = system.recordOperationResult.bind(system);

  // The look-up before every step makes this check as well.
  system.checkIfCanceled = async (): Promise<void> => {};
  system.getOperationResultAndThrowIfCancelled = async (workflowId, step) => {
    const isNew = justRecorded.has(stepKey(workflowId, step - 1)) || (await touchesOneRow(IS_NEW, [workflowId, step]));
    return isNew ? undefined : lookUp(workflowId, step);
  };
  system.recordOperationResult = async (...args) => {
    const [workflowId, step, name, , startedAt, endedAt, { output, serialization, ...unusual } = {}] = args;
    const values = [workflowId, step, name, startedAt, endedAt, output, serialization, currentOwnerXid(workflowId)];
    if (Object.keys(unusual).length > 0 || !(await touchesOneRow(RECORD_IF_OWNED, values))) return record(...args);
    justRecorded.set(stepKey(workflowId, step), true);
  };
}
