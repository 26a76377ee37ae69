import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { DBOS, Error as DBOSErrors } from "@dbos-inc/dbos-sdk";
import { pool } from "@/lib/db/client";

/** Thrown in a step to leave it unrecorded and put the workflow aside. Once resumed, it runs that step again. */
export class Suspended extends Error {}

export interface Timed<Value> {
  value: Value;
  startedAt: number;
  endedAt: number;
}

/** Calls DBOS as the worker, so that the call does not count as a step of the workflow that makes it. */
export const outsideWorkflow = AsyncLocalStorage.snapshot();

const MAX_TRIES = 4;
const RETRY_AFTER_MS = 100;
/** Well under the silence after which a worker's workflows are given to another. */
const TRUST_OWNERSHIP_MS = 3000;

/** One execution of a workflow on this worker. Its steps must be taken one at a time, in an order that repeats. */
export class Steps {
  private readonly stopper = new AbortController();
  private count = 0;
  private ownedAt = Date.now();
  private readonly onRests: (() => void)[] = [];
  private leaving = false;
  /** Why this execution can record nothing more: it was put aside, or another has taken its place. */
  halt?: Error;

  constructor(readonly workflowId: string) {}

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  /** Runs `work` unless its result is on record. `key` is the same if a crash makes it run again. */
  async take<Value>(name: string, work: (key: string) => Promise<Value>): Promise<Timed<Value>> {
    if (this.halt) throw this.halt;
    const key = `${this.workflowId}:${++this.count}`;
    try {
      return await DBOS.runStep(() => this.attempt(() => work(key)), { name });
    } catch (error) {
      const lost = error instanceof DBOSErrors.DBOSWorkflowConflictError;
      if (lost || error instanceof DBOSErrors.DBOSWorkflowCancelledError) this.halt = error;
      throw error;
    }
  }

  /** For work that is safe to repeat. It outlasts a database outage, which must not be recorded as a result. */
  async persist<Value>(work: () => Promise<Value>): Promise<Value> {
    for (let tries = 1; ; tries++) {
      try {
        return await work();
      } catch (error) {
        if (error instanceof Suspended) throw error;
        if (await this.waitedForDatabase()) tries = 0;
        if (tries === MAX_TRIES) throw error;
        await sleep(RETRY_AFTER_MS);
      }
    }
  }

  /** Puts the workflow aside as cancelled, which is the one state that DBOS resumes and does not run by itself. */
  async suspend(): Promise<never> {
    await this.parkIfLeaving();
    this.halt = new Suspended("The run was stopped.");
    await this.persist(async () => {
      if (await this.isOwned()) await outsideWorkflow(() => DBOS.cancelWorkflow(this.workflowId));
    });
    throw this.halt;
  }

  /** Aborts the step in flight. The workflow is then suspended. */
  stop(): void {
    this.stopper.abort();
  }

  /** Aborts the step in flight and leaves the workflow pending, as a crash would, for the next worker. */
  leave(): Promise<void> {
    this.leaving = true;
    this.stop();
    return new Promise((resolve) => this.onRest(resolve));
  }

  /** `callback` runs once this execution will do nothing more: it has ended, or it has left. */
  onRest(callback: () => void): void {
    this.onRests.push(callback);
  }

  rest(): void {
    for (const callback of this.onRests.splice(0)) callback();
  }

  private async attempt<Value>(work: () => Promise<Value>): Promise<Timed<Value>> {
    const startedAt = Date.now();
    try {
      const value = await this.persist(async () => {
        if (this.signal.aborted || !(await this.isStillOwned())) throw new Suspended();
        return work();
      });
      return { value, startedAt, endedAt: Date.now() };
    } catch (error) {
      if (error instanceof Suspended || this.signal.aborted) return this.suspend();
      throw error;
    }
  }

  /** DBOS checks ownership only after a step has acted, which is too late for a worker that was frozen. */
  private async isStillOwned(): Promise<boolean> {
    const now = Date.now();
    if (now - this.ownedAt < TRUST_OWNERSHIP_MS) return true;
    if (!(await this.isOwned())) return false;
    this.ownedAt = now;
    return true;
  }

  private async isOwned(): Promise<boolean> {
    const workflow = await outsideWorkflow(() => DBOS.getWorkflowStatus(this.workflowId));
    return workflow?.status === "PENDING" && workflow.executorId === DBOS.executorID;
  }

  private async waitedForDatabase(): Promise<boolean> {
    for (let waited = false; ; waited = true) {
      await this.parkIfLeaving();
      try {
        await pool().query("SELECT 1");
        return waited;
      } catch {
        await sleep(RETRY_AFTER_MS);
      }
    }
  }

  private async parkIfLeaving(): Promise<void> {
    if (!this.leaving) return;
    this.rest();
    await new Promise(() => {});
  }
}
