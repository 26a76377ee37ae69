import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/dialog";
import type { Result } from "@/lib/domain/result";

export function CancelReplay({ name, onCancel }: { name: string; onCancel(): Promise<Result<unknown>> }): ReactNode {
  return (
    <Confirm
      danger
      title={`End ${name} here?`}
      description="The replay ends at the close of the day that it has reached and cannot be resumed. Its results stay."
      confirmLabel="End the replay"
      onConfirm={onCancel}
      trigger={
        <Button aria-label="Cancel the replay" title="Cancel the replay">
          <Ban />
        </Button>
      }
    />
  );
}
