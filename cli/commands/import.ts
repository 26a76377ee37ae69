import { describePath, parseWith } from "@/lib/domain/parse";
import { counted } from "@/lib/domain/spelling";
import { importDataset } from "@/lib/market/import/import-dataset";
import { importSchema } from "@/lib/market/import/options";
import type { ImportReport } from "@/lib/market/import/store";
import { accept, CommandRefused, type OutputOptions, print, progressBar, withDatabase } from "../command";

const OUTCOMES = {
  new: "Imported",
  replaced: "Imported a new version (floors already open keep theirs) of",
  unchanged: "Nothing has changed in",
};

function asOption(path: PropertyKey[]): string {
  return `--${describePath(path.slice(0, 1)).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function describe(report: ImportReport): string {
  const { name, symbols, from, to, prices, heldBack } = report;
  const counts = { bar: report.bars, split: report.splits, dividend: report.dividends };
  const contents = Object.entries({ ...counts, "news item": report.news, filing: report.filings })
    .flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
    .join(", ");
  const basis = prices === "raw" ? "as traded" : "adjusted for splits";
  return [
    `${OUTCOMES[report.change]} ${name}: ${counted(symbols.length, "symbol")}, ${contents}; ${from} to ${to}, ${basis}.`,
    ...(heldBack.count > 0
      ? [`${counted(heldBack.count, "bar")} of those will be held back from traders and charts:`]
      : []),
    ...heldBack.first.map(({ symbol, day, reason }) => `  ${symbol} ${day}  ${reason}`),
    ...report.notes,
  ].join("\n");
}

export async function run(
  paths: string[],
  { json, ...written }: OutputOptions & Record<string, unknown>,
): Promise<void> {
  if (paths.length === 0)
    throw new CommandRefused("There is nothing to import; give files or a folder, or use --download.");
  const options = accept(parseWith(importSchema, written, asOption));
  const progress = progressBar("Importing");
  const result = await withDatabase(() =>
    importDataset({ ...options, paths, onProgress: paths.length > 10 ? progress.update : undefined }),
  ).finally(progress.stop);
  const report = accept(result);
  print({ json }, report, describe(report));
}
