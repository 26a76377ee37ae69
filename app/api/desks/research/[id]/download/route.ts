import { Readable } from "node:stream";
import { download } from "@/app/_http/download";
import { route } from "@/app/_http/route";
import { findReport, reportMarkdown } from "@/lib/desks/research/reports";
import { refuse } from "@/lib/domain/result";

export const GET = route({}, async ({ param }) => {
  const report = await findReport(param("id"));
  if (!report.ok) return report;
  const { id, findings } = report.value;
  if (!findings) return refuse("unfinished", "This research has no report; wait for it, or ask again.");
  const text = Readable.from(`${reportMarkdown(report.value, findings)}\n`);
  return download({ name: `research-${id}.md`, type: "text/markdown; charset=utf-8", text });
});
