import { type ReactNode, useId } from "react";

interface SparklineProps {
  positions: number[];
  returns?: (number | null)[];
  colour: string;
}

/** The shape of one curve, around a dotted zero. The figures are printed beside it. */
export function Sparkline({ positions, returns = [], colour }: SparklineProps): ReactNode {
  const fade = useId();
  const points = positions.flatMap((x, row) => (typeof returns[row] === "number" ? { x, value: returns[row] } : []));
  const low = Math.min(-0.01, ...points.map(({ value }) => value));
  const high = Math.max(0.01, ...points.map(({ value }) => value));
  const y = (value: number): string => (4 + (88 * (high - value)) / (high - low)).toFixed(1);
  const line = points.map(({ x, value }) => `${x},${y(value)}`).join(" ");
  const width = positions.at(-1) || 1;
  return (
    <svg
      aria-hidden="true"
      viewBox={`0 0 ${width} 100`}
      preserveAspectRatio="none"
      className="mt-1 h-11 w-full *:[vector-effect:non-scaling-stroke]"
    >
      <linearGradient id={fade} x2="0" y2="1">
        <stop stopColor={colour} stopOpacity={0.22} />
        <stop offset="1" stopColor={colour} stopOpacity={0} />
      </linearGradient>
      <line x2={width} y1={y(0)} y2={y(0)} className="stroke-edge" strokeDasharray="2 3" />
      {points.length > 1 && (
        <>
          <polygon points={`${points[0]?.x},100 ${line} ${points.at(-1)?.x},100`} fill={`url(#${fade})`} />
          <polyline points={line} fill="none" stroke={colour} strokeWidth={1.5} strokeLinejoin="round" />
        </>
      )}
    </svg>
  );
}
