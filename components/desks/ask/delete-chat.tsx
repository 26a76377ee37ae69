"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/dialog";
import { useAction } from "@/components/use-action";
import type { Result } from "@/lib/domain/result";

export function DeleteChat({ id, title }: { id: string; title: string }): ReactNode {
  const router = useRouter();
  const { run } = useAction();
  async function remove(): Promise<Result<unknown>> {
    const result = await run("DELETE", `/api/desks/ask/${id}`);
    if (result.ok) router.replace("/desks/ask");
    return result;
  }
  return (
    <Confirm
      title="Delete this conversation?"
      description={`“${title}” and its traces will be gone for good.`}
      confirmLabel="Delete"
      danger
      onConfirm={remove}
      trigger={
        <Button variant="ghost" aria-label={`Delete “${title}”`}>
          <Trash2 />
        </Button>
      }
    />
  );
}
