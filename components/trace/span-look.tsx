import { Bot, type LucideIcon, Route, ShieldCheck, Sparkles, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { kindColour } from "@/components/live/kinds";
import type { TreeRow } from "@/lib/traces/tree";

const LOOKS: Record<TreeRow["kind"], { Icon: LucideIcon; colour: string }> = {
  trace: { Icon: Route, colour: kindColour("trace") },
  agent: { Icon: Bot, colour: kindColour("agent") },
  model: { Icon: Sparkles, colour: kindColour("model") },
  tool: { Icon: Wrench, colour: kindColour("tool") },
  guardrail: { Icon: ShieldCheck, colour: "var(--color-accent)" },
};

export function spanColour(span: TreeRow): string {
  return span.failed ? "var(--color-loss)" : LOOKS[span.kind].colour;
}

export function SpanIcon({ span }: { span: TreeRow }): ReactNode {
  const { Icon } = LOOKS[span.kind];
  return (
    <span className="grid size-5 shrink-0 place-items-center rounded bg-current/10" style={{ color: spanColour(span) }}>
      <Icon className="size-3" />
    </span>
  );
}
