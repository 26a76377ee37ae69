import { z } from "zod";
import { route } from "@/app/_http/route";
import { countField } from "@/lib/domain/fields";
import { downloadStep } from "@/lib/market/import/download-dataset";
import { downloadSchema } from "@/lib/market/import/options";

export const POST = route(
  { body: downloadSchema, query: z.object({ index: countField(0, 1e6) }) },
  ({ request, body, query }) => downloadStep(body, query.index, request.signal),
);
