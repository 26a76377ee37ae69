import type { ModelFailure } from "./models/outcome";

/** `no_answer`: the model replied, but not with what it was asked for. */
export type AgentFailure = ModelFailure | { code: "no_answer"; message: string; resumeAt?: undefined };

/** Carries a failure up through the SDK's loop, and through any agents that wait on this one. */
export class AgentFailed extends Error {
  constructor(readonly failure: AgentFailure) {
    super(failure.message);
  }
}
