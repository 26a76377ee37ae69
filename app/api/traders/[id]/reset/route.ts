import { route } from "@/app/_http/route";
import { resetAccount } from "@/lib/floor/accounts";

export const POST = route({}, ({ param }) => resetAccount(param("id")));
