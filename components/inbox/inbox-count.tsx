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
    <span className="ml-1.5 inline-block min-w-4 rounded-full bg-accent px-1 text-center text-2xs text-page">
      {value.waiting}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
