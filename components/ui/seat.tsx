import type { ReactNode } from "react";

const SEAT_COLOURS = 12;

/** A trader's colour on every screen. */
export function seatColour(seat: number): string {
  return `var(--color-seat-${seat % SEAT_COLOURS})`;
}

/** A seat for each line of a chart: the one that it wants if that colour is still free, or else one that nobody wants. */
export function distinctSeats(wanted: (number | null)[]): number[] {
  const own = wanted.map((seat) => (seat === null ? null : seat % SEAT_COLOURS));
  const spare = [...Array(SEAT_COLOURS).keys()].filter((seat) => !own.includes(seat));
  return own.map((seat, line) => (seat !== null && own.indexOf(seat) === line ? seat : (spare.shift() ?? line)));
}

export function SeatDot({ seat }: { seat: number }): ReactNode {
  return <span className="inline-block size-2 shrink-0 rounded-full" style={{ background: seatColour(seat) }} />;
}
