import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { orNotFound, type PageProps, queryOf } from "@/app/_http/pages";
import { AliasKey } from "@/components/opinion/alias-key";
import { SecondOpinions } from "@/components/opinion/second-opinions";
import { TraceView } from "@/components/trace/trace-view";
import { CycleSummary } from "@/components/trader/cycle-summary";
import { OrdersTable } from "@/components/trader/tables";
import { Card, CardHeader } from "@/components/ui/card";
import { canAskAgain, opinionsOn } from "@/lib/desks/opinions";
import { aliasesIn } from "@/lib/floor/blind";
import { suggestedModels } from "@/lib/floor/reports/admin-view";
import { type CycleView, cycleView } from "@/lib/floor/reports/cycle-view";
import { readTrace } from "@/lib/traces/read";

const readCycle = cache(cycleView);

async function load({ params }: PageProps<"id">): Promise<CycleView> {
  return orNotFound(await readCycle(decodeURIComponent((await params).id)));
}

export async function generateMetadata(props: PageProps<"id">): Promise<Metadata> {
  const { trader, round } = await load(props);
  return { title: `${trader.name}, round ${round}` };
}

export default async function Cycle(props: PageProps<"id">): Promise<ReactNode> {
  const cycle = await load(props);
  const { span, opinion } = await queryOf(props);
  const [own, opinions, canAsk, aliases] = await Promise.all([
    readTrace(cycle.id, span),
    opinionsOn(cycle.id),
    canAskAgain(cycle.id),
    aliasesIn(cycle),
  ]);
  const chosen = opinions.find(({ id }) => id === opinion);
  const trace = chosen ? await readTrace(chosen.id, span) : own;
  const original = {
    ...{ model: cycle.model, status: "completed" as const, appraisal: cycle.appraisal, error: cycle.error },
    decisions: cycle.orders.map(({ status, outcome: text, rationale }) => ({ status, text, rationale })),
    costUsd: `${(own.rows[0]?.cost ?? 0) / 1e6}`,
  };
  const notes = Object.fromEntries([...cycle.orders, ...cycle.fills].map(({ spanId, text }) => [spanId, text]));
  return (
    <>
      <CycleSummary cycle={cycle} rows={own.rows} />
      {(canAsk.ok || opinions.length > 0) && (
        <SecondOpinions cycleId={cycle.id} traceId={trace.id} models={suggestedModels()} {...{ original, opinions }} />
      )}
      {aliases && <AliasKey aliases={aliases} />}
      <TraceView
        key={trace.id}
        trace={trace}
        running={["running", "paused"].includes((chosen ?? cycle).status)}
        notes={chosen ? undefined : notes}
      />
      {cycle.orders.length > 0 && (
        <Card>
          <CardHeader title="Orders" />
          <OrdersTable rows={cycle.orders} />
        </Card>
      )}
    </>
  );
}
