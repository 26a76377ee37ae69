import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { orNotFound, type PageProps, queryOf } from "@/app/_http/pages";
import { FloorAdmin } from "@/components/admin/floor-admin";
import { KeepFresh } from "@/components/admin/keep-fresh";
import { adminPath } from "@/components/paths";
import { spendOf } from "@/lib/floor/budget";
import { estimateFloor } from "@/lib/floor/estimate";
import { findFloor } from "@/lib/floor/floors";
import { restingOrders, spendView, suggestedModels, traderSettings } from "@/lib/floor/reports/admin-view";
import { floorView } from "@/lib/floor/reports/floor-view";
import { defaultFloorName } from "@/lib/floor/seed";

export const metadata: Metadata = { title: "Admin" };

export default async function AdminPage(props: PageProps): Promise<ReactNode> {
  const { floor: name } = await queryOf(props);
  if (!name) {
    const usual = await defaultFloorName();
    redirect(usual ? adminPath(usual) : "/admin/new");
  }
  const record = orNotFound(await findFloor(name));
  const scope = `floor:${record.id}`;
  const [floor, traders, orders, spend, estimate] = await Promise.all([
    floorView(record),
    traderSettings(record.id),
    restingOrders(record.id),
    spendOf([scope]),
    estimateFloor(record.id),
  ]);
  return (
    <>
      <KeepFresh />
      <FloorAdmin
        key={record.id}
        {...{ floor, traders, orders }}
        settings={record.settings}
        spend={spendView(spend.get(scope))}
        estimate={estimate.summary}
        models={suggestedModels()}
      />
    </>
  );
}
