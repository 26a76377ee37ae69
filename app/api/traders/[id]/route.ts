import { route } from "@/app/_http/route";
import { editTrader, patchSchema } from "@/lib/floor/edits";
import { removeTrader } from "@/lib/floor/roster";

export const PATCH = route({ body: patchSchema }, ({ param, body }) => editTrader(param("id"), body));

export const DELETE = route({}, ({ param }) => removeTrader(param("id")));
