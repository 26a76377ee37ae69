import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { listRules, newRuleSchema, saveRule } from "@/lib/floor/rules/store";

export const GET = route({}, async () => ok(await listRules()));
export const POST = route({ body: newRuleSchema }, ({ body }) => saveRule(body));
