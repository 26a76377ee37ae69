import { route } from "@/app/_http/route";
import { startExperiment } from "@/lib/experiments/control";

export const POST = route({}, ({ param }) => startExperiment(param("name")));
