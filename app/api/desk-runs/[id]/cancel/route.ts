import { route } from "@/app/_http/route";
import { cancelDeskRun } from "@/lib/desks/runs";

export const POST = route({}, ({ param }) => cancelDeskRun(param("id")));
