"use client";

import { useRouter } from "next/navigation";
import { useCallback, useEffect, useRef } from "react";

const REST_MS = 400;

/** Asks the server for the page's data again, a few times a second at most, and not while `data-hold` is read. */
export function useRefresh(): () => void {
  const router = useRouter();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  return useCallback(
    function refreshSoon(): void {
      timer.current ??= window.setTimeout(() => {
        timer.current = undefined;
        const pointing = matchMedia("(hover: hover)").matches && document.querySelector("[data-hold]:hover");
        if (pointing || document.querySelector("[data-hold] :focus-visible")) refreshSoon();
        else router.refresh();
      }, REST_MS);
    },
    [router],
  );
}
