import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { readTrace } from "@/lib/traces/read";

export const GET = route({}, async ({ param }) => ok(await readTrace(param("id"))));
