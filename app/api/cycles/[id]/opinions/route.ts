import { route } from "@/app/_http/route";
import { opinionSchema, opinionsOn, requestOpinion } from "@/lib/desks/opinions";
import { ok } from "@/lib/domain/result";

export const GET = route({}, async ({ param }) => ok(await opinionsOn(param("id"))));

export const POST = route({ body: opinionSchema }, ({ param, body }) => requestOpinion(param("id"), body));
