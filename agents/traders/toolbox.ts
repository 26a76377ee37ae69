import { Suspended } from "@/agents/runtime/steps";
import { type AgentTool, durable } from "@/agents/runtime/tools";
import type { AccountScope } from "@/agents/tools/accounts";
import { connect } from "@/agents/tools/connect";
import type { MarketScope } from "@/agents/tools/market";
import type { WebScope } from "@/agents/tools/open-web";
import type { PushScope } from "@/agents/tools/push";
import type { ToolServer } from "@/agents/tools/tool";
import { traderMarket } from "@/lib/floor/blind";
import { brokerAt } from "@/lib/floor/broker";
import { CycleEnded, type Desk } from "@/lib/floor/desk";
import { isReplay } from "@/lib/floor/floors";
import type { Market } from "@/lib/market/market";

export type CycleScope = AccountScope & MarketScope & WebScope & PushScope & { accountId: string };

export function scopeOf(desk: Desk): CycleScope {
  const { floor, trader, accountId } = desk;
  // A replay's clock stands still for the whole cycle.
  const stillMarket = isReplay(floor) ? traderMarket(desk) : undefined;
  return {
    broker: brokerAt(desk),
    accountId,
    floorId: floor.id,
    traderId: trader.id,
    traderName: trader.name,
    replay: isReplay(floor),
    symbols: floor.settings.symbols,
    get market(): Market {
      return stillMarket ?? traderMarket(desk);
    },
  };
}

/** A shut desk is no answer for the model: the step stays unrecorded, in case the cycle goes on later or elsewhere. */
export function suspendIfEnded(error: unknown): never {
  throw error instanceof CycleEnded ? new Suspended() : error;
}

export async function toolsOf(servers: ToolServer<CycleScope>[], scope: CycleScope): Promise<AgentTool[]> {
  const connections = await Promise.all(servers.map((server) => connect(server, scope)));
  return connections
    .flatMap((connection) => connection.tools)
    .map((tool) => durable({ ...tool, call: (args, call) => tool.call(args, call).catch(suspendIfEnded) }));
}
