import { route } from "@/app/_http/route";
import { editFloor, patchSchema } from "@/lib/floor/edits";
import { floorReport } from "@/lib/floor/reports/report";

export const GET = route({}, ({ param }) => floorReport(param("name")));

export const PATCH = route({ body: patchSchema }, ({ param, body }) => editFloor(param("name"), body));
