import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { learntBy } from "@/lib/floor/lessons";

export const GET = route({}, async ({ param }) => ok(await learntBy(param("id"))));
