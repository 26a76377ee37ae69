"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";

const NAVIGATING = "navigating";

export function onNavigation(url: string): void {
  const { pathname, search } = new URL(url, location.href);
  // The bar ends when the address changes, so a link to this very page must not start it.
  const leaving = pathname + search !== location.pathname + location.search;
  // This runs inside the navigation's transition, which would hold the bar back until the page is there.
  queueMicrotask(() => dispatchEvent(new CustomEvent(NAVIGATING, { detail: leaving })));
}

/** The old page stays, and stays live, until the next is ready: a skeleton would flash on the many quick ones. */
export function PageProgress(): ReactNode {
  const [loading, setLoading] = useState(false);
  const address = `${usePathname()}?${useSearchParams()}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new address means that the page has arrived.
  useEffect(() => {
    setLoading(false);
    const follow = (event: Event): void => setLoading((event as CustomEvent<boolean>).detail);
    addEventListener(NAVIGATING, follow);
    return () => removeEventListener(NAVIGATING, follow);
  }, [address]);
  return (
    loading && (
      <div
        role="progressbar"
        aria-label="Loading the page"
        className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-creep bg-accent"
      />
    )
  );
}
