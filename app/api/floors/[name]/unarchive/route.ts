import { route } from "@/app/_http/route";
import { unarchiveFloor } from "@/lib/floor/archive";
import { floorReport } from "@/lib/floor/reports/report";

export const POST = route({}, async ({ param }) => {
  const done = await unarchiveFloor(param("name"));
  return done.ok ? floorReport(param("name")) : done;
});
