"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useFetched } from "@/components/use-fetched";
import { useTick } from "@/components/use-tick";

const EVERY_MS = 4000;

/** Refreshes the page's data, but only when the server answers: a failed refresh would reload the page and lose typing. */
export function KeepFresh(): null {
  const router = useRouter();
  const tick = useTick(EVERY_MS);
  const { value } = useFetched(tick > 0 ? "/api/inbox/count" : undefined, tick);
  useEffect(() => {
    if (value) router.refresh();
  }, [value, router]);
  return null;
}
