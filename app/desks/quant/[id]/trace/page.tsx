import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, type PageProps } from "@/app/_http/pages";
import { TraceView } from "@/components/trace/trace-view";
import { PageHeader } from "@/components/ui/page-header";
import { findDeskRun } from "@/lib/desks/runs";
import { readTrace } from "@/lib/traces/read";

export const metadata: Metadata = { title: "Quant desk trace" };

export default async function QuantTrace({ params }: PageProps<"id">): Promise<ReactNode> {
  const { id, title, status } = orNotFound(await findDeskRun((await params).id));
  const trail = [
    { label: "Quant desk", href: "/desks/quant" },
    { label: title, href: `/desks/quant/${id}` },
  ];
  return (
    <>
      <PageHeader title="Trace" trail={trail} />
      <TraceView trace={await readTrace(id)} running={status === "running"} />
    </>
  );
}
