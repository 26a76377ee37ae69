import { route } from "@/app/_http/route";
import { resumeTrader } from "@/lib/floor/roster";

export const POST = route({}, ({ param }) => resumeTrader(param("id")));
