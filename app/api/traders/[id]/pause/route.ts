import { route } from "@/app/_http/route";
import { pauseTrader } from "@/lib/floor/roster";

export const POST = route({}, ({ param }) => pauseTrader(param("id")));
