import { route } from "@/app/_http/route";
import { cancelExperiment } from "@/lib/experiments/control";

export const POST = route({}, ({ param }) => cancelExperiment(param("name")));
