"use client";

import { useEffect, useState } from "react";

/** Counts up at an interval while the tab is in view. */
export function useTick(ms: number): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTick((before) => before + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return tick;
}
