import { DBOS } from "@dbos-inc/dbos-sdk";
import { Steps } from "./steps";

const executions = new Set<Steps>();

/**
 * Registers a durable workflow. One that a person asks for is made with `defineDesk`, which builds on this.
 * `body` runs again from the top after a crash, so all that it reads or changes belongs in a step.
 */
export function defineWorkflow<Args extends unknown[], Value>(
  name: string,
  body: (steps: Steps, ...args: Args) => Promise<Value>,
): (...args: Args) => Promise<Value> {
  const execute = async (...args: Args): Promise<Value> => {
    const steps = new Steps(DBOS.workflowID as string);
    executions.add(steps);
    steps.onRest(() => executions.delete(steps));
    try {
      return await body(steps, ...args);
    } finally {
      steps.rest();
    }
  };
  return DBOS.registerWorkflow(execute, { name });
}

export function isRunningHere(workflowId: string): boolean {
  return [...executions].some((steps) => steps.workflowId === workflowId);
}

/** Resolves once every workflow here has ended or come to rest between two steps. */
export async function leaveWorkflows(): Promise<void> {
  while (executions.size > 0) await Promise.all([...executions].map((steps) => steps.leave()));
}
