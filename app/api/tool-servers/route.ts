import { route } from "@/app/_http/route";
import { toolServers } from "@/lib/floor/tool-servers";

export const GET = route({}, toolServers);
