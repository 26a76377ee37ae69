"use client";

import { Archive, ArchiveRestore } from "lucide-react";
import type { ReactNode } from "react";
import { floorPath } from "@/components/paths";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/dialog";
import { type Action, useAction } from "@/components/use-action";

export function ArchiveFloor({ name }: { name: string }): ReactNode {
  const { run } = useAction();
  return (
    <Confirm
      title={`Archive ${name}?`}
      description="It leaves the lists of floors, and is neither run nor valued. Nothing is deleted: it still opens by its address, and Admin's Archive brings it back."
      confirmLabel="Archive the floor"
      onConfirm={() => run("POST", `/api${floorPath(name)}/archive`)}
      trigger={
        <Button variant="ghost">
          <Archive /> Archive
        </Button>
      }
    />
  );
}

export function UnarchiveFloor({ name, action }: { name: string; action: Action }): ReactNode {
  return (
    <Button aria-label={`Unarchive ${name}`} onClick={() => action.run("POST", `/api${floorPath(name)}/unarchive`)}>
      <ArchiveRestore /> Unarchive
    </Button>
  );
}
