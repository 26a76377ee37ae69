import { quantRequestSchema, startQuant } from "@/agents/desks/quant/start";
import { route } from "@/app/_http/route";

export const POST = route({ body: quantRequestSchema }, ({ body }) => startQuant(body));
