import { route } from "@/app/_http/route";
import { stopExperiment } from "@/lib/experiments/control";

export const POST = route({}, ({ param }) => stopExperiment(param("name")));
