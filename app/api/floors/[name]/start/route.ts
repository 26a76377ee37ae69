import { route } from "@/app/_http/route";
import { startFloor } from "@/lib/floor/control";
import { floorReport } from "@/lib/floor/reports/report";

export const POST = route({}, async ({ param }) => {
  const done = await startFloor(param("name"));
  return done.ok ? floorReport(param("name")) : done;
});
