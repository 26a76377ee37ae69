"use client";

import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/use-action";
import type { Result } from "@/lib/domain/result";

export interface ServiceRow {
  name: string;
  label: string;
  variables: string[];
  state: keyof typeof STATES;
}

const STATES = { found: "Found", missing: "Not set", keyless: "No key needed" };

function Service({ name, label, variables, state }: ServiceRow): ReactNode {
  const { run, pending } = useAction();
  const [result, setResult] = useState<Result<string>>();
  return (
    <li aria-label={label} className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex items-center gap-3">
        <div className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col sm:items-baseline">
          <span className="truncate font-medium sm:w-28">{label}</span>
          <code className="wrap-anywhere font-mono text-muted text-xs">{variables.join(", ")}</code>
        </div>
        <Badge tone={state === "found" ? "gain" : "neutral"} dot={state === "found"}>
          {STATES[state]}
        </Badge>
        <Button
          size="sm"
          disabled={state === "missing"}
          pending={pending}
          onClick={async () => setResult(await run<string>("POST", `/api/keys/${name}/test`))}
        >
          Test
        </Button>
      </div>
      {result && (
        <Notice tone={result.ok ? "gain" : "loss"}>{result.ok ? result.value : result.refusal.message}</Notice>
      )}
    </li>
  );
}

export function ServiceList({ rows }: { rows: ServiceRow[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <Service key={row.name} {...row} />
      ))}
    </ul>
  );
}
