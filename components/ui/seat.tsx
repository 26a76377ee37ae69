import type { ReactNode } from "react";

const SEAT_COLOURS = 12;

/** A trader's colour on every screen. */
export function seatColour(seat: number): string {
  return `var(--color-seat-${seat % SEAT_COLOURS})`;
}

export function SeatDot({ seat }: { seat: number }): ReactNode {
  return <span className="inline-block size-2 shrink-0 rounded-full" style={{ background: seatColour(seat) }} />;
}
