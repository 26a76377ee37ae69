import { startWorkflow } from "@/agents/worker/client";
import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { opinionSchema, opinionsOn, requestOpinion } from "@/lib/floor/opinions";

export const GET = route({}, async ({ param }) => ok(await opinionsOn(param("id"))));

export const POST = route({ body: opinionSchema }, async ({ param, body }) => {
  const opinion = await requestOpinion(param("id"), body);
  if (!opinion.ok) return opinion;
  await startWorkflow("opinion", opinion.value.id);
  return ok({ id: opinion.value.id });
});
