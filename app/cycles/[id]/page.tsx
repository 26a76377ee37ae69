import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { orNotFound, type PageProps, queryOf } from "@/app/_http/pages";
import { TraceView } from "@/components/trace/trace-view";
import { CycleSummary } from "@/components/trader/cycle-summary";
import { OrdersTable } from "@/components/trader/tables";
import { Card, CardHeader } from "@/components/ui/card";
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
  const { span } = await queryOf(props);
  const trace = await readTrace(cycle.id, span);
  const notes = Object.fromEntries([...cycle.orders, ...cycle.fills].map(({ spanId, text }) => [spanId, text]));
  return (
    <>
      <CycleSummary cycle={cycle} rows={trace.rows} />
      <TraceView
        key={cycle.id}
        trace={trace}
        running={cycle.status === "running" || cycle.status === "paused"}
        notes={notes}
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
