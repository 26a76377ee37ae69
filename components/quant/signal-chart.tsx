"use client";

import type { ReactNode } from "react";
import { Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { date } from "@/components/format";
import type { Curves } from "@/lib/floor/reports/curves";

interface SignalChartProps {
  label: string;
  values: (number | null)[];
  curves: Curves;
}

const figure = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** It has the margins of the returns chart above it, so that their days line up. */
export function SignalChart({ label, values, curves: { positions, times } }: SignalChartProps): ReactNode {
  const rows = positions.map((x, row) => ({ x, at: times[row], value: values[row] }));
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return null;
  const range = [Math.min(...known), Math.max(...known)];
  return (
    <figure className="border-t pt-2 pb-1">
      <figcaption className="truncate px-4 text-muted text-xs">{label}</figcaption>
      <LineChart
        responsive
        width="100%"
        height={60}
        data={rows}
        margin={{ top: 8, right: 32, bottom: 8, left: 0 }}
        aria-label={label}
      >
        <XAxis dataKey="x" type="number" domain={[0, "dataMax"]} hide />
        <YAxis
          domain={range}
          ticks={[...new Set(range)]}
          interval={0}
          tickFormatter={(value) => figure(value)}
          tick={{ fill: "var(--color-muted)", fontSize: 11 }}
          tickLine={false}
          axisLine={false}
          width={52}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--color-edge)" }}
          content={({ active, payload: [point] }) =>
            active &&
            point && (
              <p className="rounded-md border border-edge bg-surface px-2 py-1 text-xs shadow-pop">
                <span className="text-muted">{date(point.payload.at)}</span> {figure(point.payload.value)}
              </p>
            )
          }
        />
        <Line
          dataKey="value"
          stroke="var(--color-seat-2)"
          strokeWidth={1.25}
          dot={false}
          connectNulls
          isAnimationActive={false}
        />
      </LineChart>
    </figure>
  );
}
