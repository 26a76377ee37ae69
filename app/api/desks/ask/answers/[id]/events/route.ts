import { eventsResponse } from "@/app/_http/events";
import { route } from "@/app/_http/route";
import { answerTopic } from "@/lib/desks/chat/chats";
import { findDeskRun } from "@/lib/desks/runs";

export const GET = route({}, async ({ request, param }) => {
  const run = await findDeskRun(param("id"));
  return run.ok ? eventsResponse(request, answerTopic(run.value.id), {}) : run;
});
