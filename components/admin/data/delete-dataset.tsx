"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/dialog";
import { useAction } from "@/components/use-action";

export function DeleteDataset({ name }: { name: string }): ReactNode {
  const { run } = useAction();
  return (
    <Confirm
      danger
      title={`Delete ${name}?`}
      description="Every version of it goes, for good. The files that it was imported from are not touched."
      trigger={<Button size="sm">Delete</Button>}
      confirmLabel="Delete the dataset"
      onConfirm={() => run("DELETE", `/api/datasets?name=${name}`)}
    />
  );
}
