import { route } from "@/app/_http/route";
import { ok } from "@/lib/domain/result";
import { listFloors } from "@/lib/floor/reports/report";

export const GET = route({}, async () => ok(await listFloors()));
