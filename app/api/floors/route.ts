import { route } from "@/app/_http/route";
import { floorSchema } from "@/lib/domain/floor-spec";
import { ok } from "@/lib/domain/result";
import { floorReport, listFloors } from "@/lib/floor/reports/report";
import { openFloor } from "@/lib/floor/setup";

export const GET = route({}, async () => ok(await listFloors()));

export const POST = route({ body: floorSchema }, async ({ body }) => {
  const floor = await openFloor(body);
  return floor.ok ? floorReport(floor.value.name) : floor;
});
