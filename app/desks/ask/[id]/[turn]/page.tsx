import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, type PageProps, queryOf } from "@/app/_http/pages";
import { DeskRunBar } from "@/components/desks/desk-run";
import { TraceView } from "@/components/trace/trace-view";
import { PageHeader } from "@/components/ui/page-header";
import { chatPath } from "@/lib/desks/chat/chats";
import { findDeskRun } from "@/lib/desks/runs";
import { readTrace } from "@/lib/traces/read";

export const metadata: Metadata = { title: "An answer's trace" };

export default async function AnswerTrace(props: PageProps<"id" | "turn">): Promise<ReactNode> {
  const { id, turn } = await props.params;
  const run = orNotFound(await findDeskRun(turn));
  const trail = [
    { label: "Ask", href: "/desks/ask" },
    { label: "Conversation", href: chatPath(id) },
  ];
  return (
    <>
      <PageHeader title="Trace" description={run.title} trail={trail} />
      <DeskRunBar run={run} />
      <TraceView trace={await readTrace(run.id, (await queryOf(props)).span)} running={run.status === "running"} />
    </>
  );
}
