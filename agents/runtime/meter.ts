export interface RunLimits {
  /** Model calls, by all of a run's agents together. */
  maxTurns: number;
  maxToolCalls: number;
  maxSeconds: number;
  maxToolResultChars: number;
  maxOutputTokens: number;
}

/** The rest of the time is kept for summing up. */
const WORKING_SHARE = 0.75;
const MAX_SAME_CALLS = 3;

/** What a run has used of its limits. It counts recorded steps only, so a resumed run comes to the same decisions. */
export class Meter {
  turns = 0;
  toolCalls = 0;
  badToolCalls = 0;
  elapsedMs = 0;

  constructor(public limits: RunLimits) {}

  /** Turns that an agent may still take, when each of the `callers` above it needs one more to act and one to sum up. */
  turnsLeft(callers: number): number {
    return this.limits.maxTurns - this.turns - 2 * callers;
  }

  /** The limit that forbids another tool call, if any. */
  spent(): string | undefined {
    const { maxToolCalls, maxSeconds } = this.limits;
    if (this.toolCalls >= maxToolCalls) return `the limit of ${maxToolCalls} tool calls is reached`;
    if (this.elapsedMs >= maxSeconds * 1000 * WORKING_SHARE) return `the limit of ${maxSeconds} seconds is near`;
    return undefined;
  }
}

/** Notices an agent that goes round in circles. Asking again after other work, and learning something new, is fine. */
export class Repeats {
  private readonly seen = new Map<string, { result: string; times: number }>();
  private last?: string;
  stuck = false;

  note(name: string, args: string, result: string): void {
    const call = `${name} ${args}`;
    const earlier = this.seen.get(call);
    const times = earlier && (earlier.result === result || this.last === call) ? earlier.times + 1 : 1;
    this.seen.set(call, { result, times });
    this.last = call;
    if (times >= MAX_SAME_CALLS) this.stuck = true;
  }
}
