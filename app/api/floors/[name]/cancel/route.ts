import { route } from "@/app/_http/route";
import { cancelReplay } from "@/lib/floor/cancel-replay";
import { floorReport } from "@/lib/floor/reports/report";

export const POST = route({}, async ({ param }) => {
  const done = await cancelReplay(param("name"));
  return done.ok ? floorReport(param("name")) : done;
});
