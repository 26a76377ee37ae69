import type { ReactNode } from "react";
import { orNotFound } from "@/app/_http/pages";
import { FloorScreen } from "@/components/floor/floor-screen";
import { tradingDays } from "@/lib/domain/calendar";
import { findFloor } from "@/lib/floor/floors";
import { floorCurves } from "@/lib/floor/reports/curves";
import { floorView, recentLogs } from "@/lib/floor/reports/floor-view";
import { listFloors } from "@/lib/floor/reports/report";
import { liveFloorName } from "@/lib/floor/seed";

export async function FloorPage({ name }: { name: string }): Promise<ReactNode> {
  const record = orNotFound(await findFloor(name));
  const [floor, curves, floors, liveFloor] = await Promise.all([
    floorView(record),
    floorCurves(record, { range: "all" }),
    listFloors(),
    liveFloorName(),
  ]);
  const logs = await recentLogs(
    floor.id,
    floor.traders.map(({ id }) => id),
  );
  const { from, to } = record.settings;
  const days = from && to ? tradingDays(from, to) : [];
  return (
    <FloorScreen
      key={floor.id}
      start={{ floor, ...logs }}
      curves={curves}
      floors={floors.toReversed()}
      liveFloor={liveFloor}
      days={days}
    />
  );
}
