"use client";

import { type ReactNode, useSyncExternalStore } from "react";

const subscribeToNothing = (): (() => void) => () => {};

/** Keeps every control inside shut until React has taken it over, which would overwrite what was typed before. */
export function HoldControls({ children }: { children: ReactNode }): ReactNode {
  const held = useSyncExternalStore(
    subscribeToNothing,
    () => false,
    () => true,
  );
  return (
    <fieldset role="none" disabled={held} data-held={held || undefined} className="contents">
      {children}
    </fieldset>
  );
}
