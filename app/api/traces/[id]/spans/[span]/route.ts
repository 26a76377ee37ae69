import { route } from "@/app/_http/route";
import { readSpan } from "@/lib/traces/read";

export const GET = route({}, ({ param }) => readSpan(param("id"), param("span")));
