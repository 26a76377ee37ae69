import { route } from "@/app/_http/route";
import { quantReport } from "@/lib/desks/quant/report";

export const GET = route({}, ({ param }) => quantReport(param("id")));
