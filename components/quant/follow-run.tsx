"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useFetched } from "@/components/use-fetched";
import { useTick } from "@/components/use-tick";

const EVERY_MS = 1000;

/** Renders the page again whenever the run's report has changed. */
export function FollowRun({ id }: { id: string }): null {
  const router = useRouter();
  const report = JSON.stringify(useFetched(`/api/desks/quant/${id}`, useTick(EVERY_MS)).value);
  useEffect(() => {
    if (report) router.refresh();
  }, [report, router]);
  return null;
}
