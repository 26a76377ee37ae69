"use client";

import { type ReactNode, type RefObject, useLayoutEffect, useRef } from "react";

const SLIDE = { duration: 300, easing: "ease-out" };

/** A ref for a list whose rows, after each render, slide to their new place. New ones fade in. */
export function useSlidingRows<List extends HTMLElement>(): RefObject<List | null> {
  const body = useRef<List>(null);
  const last = useRef({ width: 0, tops: new Map<HTMLElement, number>() });
  useLayoutEffect(() => {
    if (!body.current) return;
    const before = last.current;
    const rows = [...body.current.children] as HTMLElement[];
    last.current = { width: innerWidth, tops: new Map(rows.map((row) => [row, row.offsetTop])) };
    const sameList = before.width === innerWidth && rows.some((row) => before.tops.has(row));
    if (!sameList || matchMedia("(prefers-reduced-motion)").matches) return;
    for (const [row, top] of last.current.tops) {
      const was = before.tops.get(row);
      if (was === undefined) row.animate({ opacity: [0, 0, 1] }, SLIDE);
      else if (was !== top) row.animate({ transform: [`translateY(${was - top}px)`, "none"] }, SLIDE);
    }
  });
  return body;
}

/** The body of a table that grows at the top. */
export function SlidingRows({ children }: { children: ReactNode }): ReactNode {
  return <tbody ref={useSlidingRows<HTMLTableSectionElement>()}>{children}</tbody>;
}
