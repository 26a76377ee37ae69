import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { estimateFloor } from "@/lib/floor/estimate";
import { findFloor } from "@/lib/floor/floors";

export const GET = route({}, async ({ param }) => {
  const floor = await findFloor(param("name"));
  return floor.ok ? ok(await estimateFloor(floor.value.id)) : floor;
});
