"use client";

import { type ReactNode, useEffect, useState } from "react";
import { useFetched } from "@/components/use-fetched";
import { useTick } from "@/components/use-tick";

/** Fired on the window when a request has been answered. */
export const INBOX_CHANGED = "inbox-changed";
const EVERY_MS = 5000;

export function InboxCount(): ReactNode {
  const [answers, setAnswers] = useState(0);
  useEffect(() => {
    const count = (): void => setAnswers((before) => before + 1);
    addEventListener(INBOX_CHANGED, count);
    return () => removeEventListener(INBOX_CHANGED, count);
  }, []);
  const { value } = useFetched<{ waiting: number }>("/api/inbox/count", useTick(EVERY_MS) + answers);
  if (!value?.waiting) return null;
  return (
    // On the corner of its link, so that it moves no other link when it appears.
    <span className="absolute -top-1 left-full -ml-2.5 min-w-3.5 rounded-full bg-accent px-0.75 text-center text-[0.625rem] text-page leading-3.5 sm:-ml-3">
      {value.waiting}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
