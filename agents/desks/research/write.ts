import { type AgentResult, runStructured } from "@/agents/runtime/agent";
import type { Run } from "@/agents/runtime/run";
import { Citations, type ReadSource } from "@/lib/desks/research/citations";
import { type Findings, PASS_MARK } from "@/lib/desks/research/reports";
import { ok } from "@/lib/domain/result";
import { plainLine, plainText } from "@/lib/system/plain-text";
import {
  type Draft,
  draftSchema,
  REVIEWER,
  reviewSchema,
  reviewTask,
  rewriteTask,
  WRITER,
  writerTask,
} from "./prompts";
import type { Assignment, Found } from "./search";

const MAX_DRAFTS = 3;
const TURNS_EACH = 3;
const MAX_COMPLAINT_CHARS = 2000;

type Checked = Omit<Findings, "drafts">;

/** The guardrail. It gives the draft as it may be shown, and a complaint if it must go back. */
function checkCitations(run: Run, draft: Draft, read: ReadSource[]): { checked: Checked; complaint?: string } {
  const citations = new Citations(read);
  const clean = (text: string): string => citations.checked(plainText(text, text.length));
  const texts = {
    summary: clean(draft.summary),
    markdown: clean(draft.markdown),
    followUps: draft.followUps.map(clean),
  };
  const { cited, madeUp } = citations;
  const uncited = cited.length === 0 && read.length > 0 ? "It cites none of the sources by its label." : undefined;
  const invented = plainLine(
    `These citations name nothing that was read: ${[...madeUp].join(", ")}`,
    MAX_COMPLAINT_CHARS,
  );
  const complaint = madeUp.size > 0 ? invented : uncited;
  const reason = complaint ?? `Every citation names a source that was read (${cited.length} cited).`;
  run.judge({ name: "Citations against sources", passed: !complaint, reason }, draft.markdown);
  return { checked: { ...texts, sources: cited, unverified: madeUp.size, review: null }, complaint };
}

async function review(run: Run, { brief, model }: Assignment, checked: Checked): Promise<Findings["review"]> {
  const reviewer = { name: "Reviewer", instructions: REVIEWER, model, tools: [], maxTurns: TURNS_EACH };
  const answer = await runStructured(run, reviewer, reviewTask(brief, checked, checked.sources), reviewSchema);
  if (!answer.ok) return null;
  run.log("agent", `The reviewer gave it ${answer.value.score} of 5`);
  return { score: answer.value.score, feedback: plainText(answer.value.feedback, MAX_COMPLAINT_CHARS) };
}

/** A draft with nothing made up beats any that has. */
function merit({ unverified, review }: Checked): number {
  return (unverified === 0 ? 10 : 0) + (review?.score ?? 0);
}

/** Writes until a draft passes, and gives the best. Once one exists, a failing model cannot lose it. */
export async function write(run: Run, job: Assignment, found: Found[]): Promise<AgentResult<Findings>> {
  const writer = { name: "Writer", instructions: WRITER, model: job.model, tools: [], maxTurns: TURNS_EACH };
  const read = found.flatMap(({ sources }) => sources);
  const firstTask = writerTask(job.brief, found);
  let task = firstTask;
  let best: Checked | undefined;
  for (let drafts = 1; ; drafts++) {
    run.log("agent", drafts === 1 ? "Writing the report" : `Writing draft ${drafts}`);
    const draft = await runStructured(run, writer, task, draftSchema);
    if (!draft.ok) return best ? ok({ ...best, drafts: drafts - 1 }) : draft;
    const isLast = drafts === MAX_DRAFTS || run.meter.spent() !== undefined;
    const { checked, complaint } = checkCitations(run, draft.value, read);
    // A draft that goes back anyway is not worth a reviewer's fee.
    if (!complaint || isLast) checked.review = await review(run, job, checked);
    if (!best || merit(checked) >= merit(best)) best = checked;
    const feedback = complaint ?? (checked.review && checked.review.score < PASS_MARK && checked.review.feedback);
    if (!feedback || isLast) return ok({ ...best, drafts });
    run.log("agent", `Sent back: ${feedback}`);
    task = rewriteTask(firstTask, draft.value, feedback);
  }
}
