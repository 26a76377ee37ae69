import { z } from "zod";
import type { Topic } from "@/lib/traces/feed";
import { eventStream } from "@/lib/traces/stream";

const lineCount = z.coerce.number().int().min(0);

export const eventsQuery = z.object({ after: lineCount.optional(), backlog: lineCount.max(100_000).optional() });

/** Last-Event-ID outranks `after`, since a client that reconnects repeats its first address. */
export async function eventsResponse(
  request: Request,
  topic: Topic,
  query: z.output<typeof eventsQuery>,
): Promise<Response> {
  const after = lineCount.safeParse(request.headers.get("last-event-id") || undefined).data ?? query.after;
  const stream = await eventStream(topic, { after, backlog: query.backlog, signal: request.signal });
  // no-transform and X-Accel-Buffering keep compressors and reverse proxies from holding events back.
  const headers = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store, no-transform",
    "X-Accel-Buffering": "no",
  };
  return new Response(stream, { headers });
}
