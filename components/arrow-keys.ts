import type { KeyboardEvent } from "react";

/** Moves the focus among a list's items with the arrow keys, Home and End, so that the list is one tab stop. */
export function moveFocus(event: KeyboardEvent<HTMLElement>, itemSelector: string): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(itemSelector)];
  const last = items.length - 1;
  const from = items.indexOf(event.target as HTMLElement);
  const moves: Record<string, number> = {
    ArrowUp: from < 0 ? last : from - 1,
    ArrowDown: from < 0 ? last : from + 1,
    Home: 0,
    End: last,
  };
  const to = moves[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items[to]?.focus();
}
