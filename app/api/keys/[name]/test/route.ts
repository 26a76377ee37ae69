import { route } from "@/app/_http/route";
import { testService } from "@/app/admin/keys/services";

export const POST = route({}, ({ param }) => testService(param("name")));
