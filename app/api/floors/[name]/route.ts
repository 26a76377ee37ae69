import { route } from "@/app/_http/route";
import { floorReport } from "@/lib/floor/reports/report";

export const GET = route({}, ({ param }) => floorReport(param("name")));
