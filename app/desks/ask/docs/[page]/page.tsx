import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PageProps } from "@/app/_http/pages";
import { Markdown } from "@/components/desks/markdown";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { manualPath, readManual } from "@/lib/desks/chat/manual";

export const metadata: Metadata = { title: "Manual" };

const LINK_TO_PAGE = /\]\((?:docs\/|\.\.\/)?([\w-]+)\.md(?:#[\w-]*)?\)/g;

export default async function Manual({ params }: PageProps<"page">): Promise<ReactNode> {
  const [{ page: name }, pages] = await Promise.all([params, readManual()]);
  const page = pages.find((one) => one.name === name) ?? notFound();
  const text = page.text.replace(/^# .+/, "").replace(LINK_TO_PAGE, (_, other) => `](${manualPath(other)})`);
  return (
    <>
      <PageHeader title={page.title} trail={[{ label: "Ask", href: "/desks/ask" }]} />
      <Card className="max-w-4xl p-5">
        <Markdown text={text} links={pages.map((one) => manualPath(one.name))} />
      </Card>
    </>
  );
}
