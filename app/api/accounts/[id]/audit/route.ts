import { route } from "@/app/_http/route";
import { accountAudit } from "@/lib/floor/reports/trader-view";

export const GET = route({}, ({ param }) => accountAudit(param("id")));
