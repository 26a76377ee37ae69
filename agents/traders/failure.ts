// What a model's failure means for its trader and floor.
import type { AgentFailure } from "@/agents/runtime/conversation";
import { isLasting, type ModelFailure } from "@/agents/runtime/models/outcome";
import { holdFloor } from "@/lib/floor/control";
import { isReplay, type Seat } from "@/lib/floor/floors";
import { pauseTrader } from "@/lib/floor/roster";

function liftsAt({ resumeAt }: ModelFailure): Date | undefined {
  return resumeAt ? new Date(resumeAt) : undefined;
}

/** A replay must skip nobody's day, so a failure that would last holds the whole floor, and the cycle waits. */
export async function holdReplay({ floor, trader }: Seat, failure: ModelFailure): Promise<boolean> {
  if (!isReplay(floor) || !(failure.code === "budget" || isLasting(failure))) return false;
  const reason = failure.code === "budget" ? failure.message : `${trader.name} cannot go on: ${failure.message}`;
  await holdFloor(floor.id, reason, liftsAt(failure));
  return true;
}

/** On a live floor, stops whatever would only fail again: the trader, or for a cap that others share, the floor. */
export async function pauseFor({ floor, trader }: Seat, failure: AgentFailure): Promise<void> {
  if (failure.code === "no_answer") return;
  if (failure.code === "budget" && failure.scope !== `trader:${trader.id}`) {
    await holdFloor(floor.id, failure.message, liftsAt(failure));
  } else if (failure.code === "budget" || isLasting(failure)) {
    await pauseTrader(trader.id, failure.message, liftsAt(failure));
  }
}
