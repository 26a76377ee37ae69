import { route } from "@/app/_http/route";
import { archiveFloor } from "@/lib/floor/archive";
import { floorReport } from "@/lib/floor/reports/report";

export const POST = route({}, async ({ param }) => {
  const done = await archiveFloor(param("name"));
  return done.ok ? floorReport(param("name")) : done;
});
