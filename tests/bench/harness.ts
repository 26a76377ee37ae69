// A bench is a Vitest file named *.bench.ts whose tests call `report`. `npm run bench NAME` runs those that match.
import { cpus, totalmem } from "node:os";
import { median } from "simple-statistics";
import { afterAll } from "vitest";

export interface Row {
  measure: string;
  value: number;
  unit: string;
  /** Measured in the same run, in the same unit. */
  baseline: { name: string; value: number };
  /** The most that the value may be: an amount, or a multiple of the baseline. */
  target?: { atMost: number } | { times: number };
}

/** Milliseconds: the median of `runs`, after one run to warm up. */
export async function medianMs(work: () => unknown, runs = 9) {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

const figure = (value: number) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

function verdict({ value, unit, baseline, target }: Row) {
  if (!target) return "none";
  const [limit, text] =
    "times" in target
      ? [target.times * baseline.value, `${target.times}x`]
      : [target.atMost, `${target.atMost} ${unit}`];
  return `${text}: ${value <= limit ? "met" : "MISSED"}`;
}

const lines: string[] = [];

export function report(row: Row) {
  const { measure, value, unit, baseline } = row;
  const against = `${figure(baseline.value)} ${unit} (${baseline.name})`;
  lines.push(
    `| ${measure} | ${figure(value)} ${unit} | ${against} | ${figure(value / baseline.value)}x | ${verdict(row)} |`,
  );
}

/** Reports each of `large` beside the same measure of `small`, in milliseconds. */
export function compare(large: object, size: string, small: object, name: string, times: number) {
  for (const [measure, value] of Object.entries(large)) {
    report({
      measure: `${measure}, ${size}`,
      value,
      unit: "ms",
      baseline: { name, value: small[measure] },
      target: { times },
    });
  }
}

afterAll(() => {
  const machine = `${cpus().length} x ${cpus()[0]?.model}, ${figure(totalmem() / 2 ** 30)} GB, Node ${process.version}`;
  const head = ["| Measure | Result | Baseline | Ratio | Target |", "|---|---|---|---|---|"];
  console.log(["", machine, "", ...head, ...lines, ""].join("\n"));
});
