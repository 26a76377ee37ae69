import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ServiceList } from "@/components/admin/service-list";
import { Card, CardHeader } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { dailySearchLimit, searchesToday } from "@/lib/web/search";
import { listServices } from "./services";

export const metadata: Metadata = { title: "Keys" };

export default async function KeysPage(): Promise<ReactNode> {
  const [services, searches, limit] = [await listServices(), await searchesToday(), dailySearchLimit()];
  const searchUse = limit.ok
    ? `${searches} of today's ${limit.value} web searches are used; a test uses one.`
    : limit.refusal.message;
  const groups = [
    ["model", "Models", "A test checks the key and costs nothing, so it cannot see the balance."],
    ["research", "Prices and search", `Yahoo needs no key. ${searchUse}`],
    ["channel", "Notifications", "A test sends a real message, in quiet hours too."],
  ];
  return (
    <>
      <PageHeader
        title="Keys"
        description="Set them in .env or the environment, then restart. Their values are never shown."
      />
      {groups.map(([group, title, description]) => (
        <Card key={group}>
          <CardHeader title={title} description={description} />
          <ServiceList rows={services.filter(({ kind }) => kind === group).map(({ row }) => row)} />
        </Card>
      ))}
    </>
  );
}
