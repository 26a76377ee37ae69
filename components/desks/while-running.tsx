"use client";

import { useEffect } from "react";
import { useRefresh } from "@/components/live/use-refresh";
import { useStream } from "@/components/live/use-stream";

const EVERY_MS = 2000;

/** Keeps a page up with a run: at each line of its log, and now and then for an end that writes none. */
export function WhileRunning({ traceId }: { traceId: string }): null {
  const refresh = useRefresh();
  useStream(`/api/traces/${traceId}/events`, { after: 0, backlog: 0, onLines: refresh, onPing: refresh });
  useEffect(() => {
    const timer = setInterval(refresh, EVERY_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return null;
}
