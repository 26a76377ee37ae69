import type { ReactNode } from "react";
import { money, percent } from "@/components/format";
import { Meter } from "@/components/ui/figures";
import { seatColour } from "@/components/ui/seat";
import type { TraderReport } from "@/lib/floor/reports/standings";

const NAMED = 7;

export function Allocation({
  report: { holdings, cash, value },
  seat,
}: {
  report: TraderReport;
  seat: number;
}): ReactNode {
  const rest = holdings.length > NAMED + 1 ? holdings.slice(NAMED) : [];
  const colour = seatColour(seat);
  const parts = [
    ...holdings
      .slice(0, holdings.length - rest.length)
      .map((one) => ({ name: one.symbol, worth: Number(one.value), colour })),
    ...(rest.length > 0
      ? [{ name: `${rest.length} more`, worth: rest.reduce((sum, one) => sum + Number(one.value), 0), colour }]
      : []),
    { name: "Cash", worth: Number(cash), colour: "var(--color-muted)" },
  ];
  const largest = Math.max(...parts.map(({ worth }) => worth)) || 1;
  return (
    <ul aria-label="Allocation" className="px-4 py-2">
      {parts.map(({ name, worth, colour }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: new figures replace old ones in place, so nothing moves.
        <li key={place} className="flex h-7 items-center gap-3 text-xs">
          <span className="w-14 truncate font-medium">{name}</span>
          <Meter label={`Size of ${name}`} share={worth / largest} colour={colour} className="flex-1" />
          <span className="w-10 text-right text-muted">{percent((100 * worth) / (Number(value) || 1))}</span>
          <span className="min-w-18 text-right">{money(worth)}</span>
        </li>
      ))}
    </ul>
  );
}
