"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";

/** Browsers refuse to change the address as often as a dragged slider would. */
const SETTLE_MS = 150;

/** A day kept as `?day=`, so that Back and a shared link return to it. Empty for none. */
export function useDayInAddress(): [string, (day: string) => void] {
  const written = useSearchParams().get("day") ?? "";
  const [unwritten, setUnwritten] = useState<string>();
  if (unwritten === written) setUnwritten(undefined);
  useEffect(() => {
    if (unwritten === undefined) return;
    const address = location.pathname + (unwritten && `?day=${unwritten}`);
    const timer = setTimeout(() => history.replaceState(null, "", address), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [unwritten]);
  return [unwritten ?? written, setUnwritten];
}
