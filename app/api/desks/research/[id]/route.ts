import { route } from "@/app/_http/route";
import { findReport } from "@/lib/desks/research/reports";

export const GET = route({}, ({ param }) => findReport(param("id")));
