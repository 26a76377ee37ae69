import { DBOS } from "@dbos-inc/dbos-sdk";
import { Steps } from "./steps";

const executions = new Map<Steps, { onEnd?: () => void }>();

/**
 * Registers a durable workflow. Import its module in agents/worker/workflows.ts, and start it with `startWorkflow`.
 * `body` runs again from the top after a crash, so all that it reads or changes belongs in a step.
 */
export function defineWorkflow<Args extends unknown[], Value>(
  name: string,
  body: (steps: Steps, ...args: Args) => Promise<Value>,
): (...args: Args) => Promise<Value> {
  const execute = async (...args: Args): Promise<Value> => {
    const steps = new Steps(DBOS.workflowID as string);
    executions.set(steps, {});
    try {
      return await body(steps, ...args);
    } finally {
      executions.get(steps)?.onEnd?.();
      executions.delete(steps);
    }
  };
  return DBOS.registerWorkflow(execute, { name });
}

export function isRunningHere(workflowId: string): boolean {
  return [...executions.keys()].some((steps) => steps.workflowId === workflowId);
}

/** Resolves once every workflow here has ended or come to rest between two steps. */
export async function leaveWorkflows(): Promise<void> {
  const rests = [...executions].map(
    ([steps, execution]) =>
      new Promise<void>((resolve) => {
        execution.onEnd = resolve;
        steps.leave(() => {
          executions.delete(steps);
          resolve();
        });
      }),
  );
  await Promise.all(rests);
}
