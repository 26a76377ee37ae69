// An experiment's results as a file.
import { Readable } from "node:stream";
import { type ExportFile, type Format, fileOf } from "@/lib/floor/export/export";
import { type Cell, csvHeader, csvRows } from "@/lib/system/csv";
import type { ExperimentReport } from "./report";

/** Which table a CSV holds. JSON has the whole report. */
export const EXPERIMENT_TABLES = ["runs", "verdicts"] as const;
export type ExperimentTable = (typeof EXPERIMENT_TABLES)[number];

const COLUMNS: Record<ExperimentTable, string[]> = {
  runs: [
    ...["model", "persona", "prompt", "period", "from", "to", "repeat", "mark"],
    ...["netReturnPct", "returnPct", "benchmarkReturnPct", "maxDrawdownPct", "sharpe", "modelCostUsd", "fills"],
    ...["cyclesCompleted", "cyclesFailed", "figuresQuoted", "figuresFound", "riskLimitsHit", "cycleLimitsHit"],
    ...["cyclesWithoutTools", "modelJudgedScore", "cyclesJudged", "floor"],
  ],
  verdicts: ["kind", "a", "b", "mean", "low", "high", "samples", "unit", "verdict", "sentence", "markedRuns"],
};

function rowsOf({ runs, comparisons, unit, marked }: ExperimentReport, table: ExperimentTable): Record<string, Cell>[] {
  if (table === "runs") return runs.map(({ unfound: _, ...run }) => run);
  const markedRuns = `${marked.runs} ${marked.included ? "included" : "left out"}`;
  return comparisons.map(({ interval, ...comparison }) => ({ ...comparison, ...interval, unit, markedRuns }));
}

/** As in a floor's exports, only the first row has the settings. */
function asCsv(report: ExperimentReport, table: ExperimentTable): string {
  const { name, status, promptVersions, datasetHash, settings } = report;
  const madeBy = { experiment: name, status, promptVersions: promptVersions.join(" "), datasetHash };
  const columns = [...COLUMNS[table], ...Object.keys(madeBy), "settings"];
  const rows = rowsOf(report, table).map((row, index) => ({
    ...row,
    ...madeBy,
    settings: index === 0 ? JSON.stringify(settings) : null,
  }));
  return csvHeader(columns) + csvRows(columns, rows);
}

export function exportExperiment(report: ExperimentReport, table: ExperimentTable, format: Format): ExportFile {
  return format === "csv"
    ? fileOf(`${report.name}-${table}`, format, Readable.from([asCsv(report, table)]))
    : fileOf(report.name, format, Readable.from([`${JSON.stringify(report)}\n`]));
}
