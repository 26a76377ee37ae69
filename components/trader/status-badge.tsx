import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { CycleStatus, OrderStatus } from "@/lib/db/generated/enums";

const TONES: Record<CycleStatus | OrderStatus, Tone> = {
  running: "accent",
  paused: "warn",
  completed: "neutral",
  failed: "loss",
  interrupted: "warn",
  open: "accent",
  filled: "gain",
  cancelled: "neutral",
  expired: "neutral",
  refused: "loss",
};

export function StatusBadge({ status }: { status: CycleStatus | OrderStatus }): ReactNode {
  return (
    <Badge tone={TONES[status]} className="capitalize">
      {status === "open" ? "resting" : status}
    </Badge>
  );
}
