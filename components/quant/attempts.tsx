"use client";

import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/tabs";
import type { Attempt } from "@/lib/desks/quant/projects";
import type { QuantReport } from "@/lib/desks/quant/report";
import type { TestReview } from "@/lib/desks/quant/spec";
import { Source } from "./source";

function Outcomes({ attempt: { number, results, problem } }: { attempt: Attempt }): ReactNode {
  return (
    <div className="flex flex-col gap-2 border-b px-4 py-3">
      {problem && <Notice tone="loss">{problem}</Notice>}
      <ul aria-label={`Results of attempt ${number}`} className="flex flex-col gap-1 empty:hidden">
        {results.map(({ name, passed, message }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: tests may share a name, and never change places.
          <li key={place} className="flex gap-2">
            {passed ? (
              <Check role="img" aria-label="Passed" className="mt-0.75 size-3.5 shrink-0 text-gain" />
            ) : (
              <X role="img" aria-label="Failed" className="mt-0.75 size-3.5 shrink-0 text-loss" />
            )}
            <span className="wrap-anywhere min-w-0">
              {name}
              {message && <span className="block font-mono text-loss text-xs">{message}</span>}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Review({ review: { doubted, reason, firstTests } }: { review: TestReview }): ReactNode {
  return (
    <div className="border-b px-4 py-3">
      <Notice tone={firstTests ? "warn" : "neutral"}>
        <p className="font-medium">
          {firstTests ? "Corrected" : "Reviewed and kept"} before the last attempt, as every earlier one failed “
          {doubted.join("”, “")}”
        </p>
        <p className="text-soft">{reason}</p>
      </Notice>
    </div>
  );
}

type AttemptsProps = Pick<QuantReport, "review" | "attempts"> & { tests: string };

/** The tests beside each version of the code. It follows the newest until another is chosen. */
export function Attempts({ tests, review, attempts }: AttemptsProps): ReactNode {
  const [chosen, choose] = useState<string>();
  const attempt = attempts.find(({ number }) => `${number}` === chosen) ?? attempts.at(-1);
  const options = attempts.map(({ number }) => ({ value: `${number}`, label: `Attempt ${number}` }));
  return (
    <div className="grid items-start gap-3 lg:grid-cols-2">
      <Card aria-label="Tests">
        <CardHeader title="Tests" description="Written before the code. The developer cannot change them." />
        {review && <Review review={review} />}
        <Source label="Source of the tests" code={tests} before={review?.firstTests ?? undefined} />
      </Card>
      {attempt && (
        <Card aria-label="Code">
          <CardHeader title="Code" description="It runs only in the server's sandbox.">
            {attempts.length > 1 && (
              <Segmented label="Version" options={options} value={`${attempt.number}`} onChange={choose} />
            )}
            {attempt.ref ? <Badge tone="gain">Passed</Badge> : <Badge tone="loss">Failed</Badge>}
          </CardHeader>
          <Outcomes attempt={attempt} />
          <Source label="Source of the rule" code={attempt.code} before={attempts[attempt.number - 2]?.code} />
        </Card>
      )}
    </div>
  );
}
