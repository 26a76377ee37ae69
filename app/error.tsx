"use client";

import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError(): ReactNode {
  const retry = <Button onClick={() => location.reload()}>Try again</Button>;
  return (
    <EmptyState page icon={<Unplug />} title="This page could not be loaded" action={retry}>
      The database may be restarting. If it goes on, the server's log says why, and <code>trading-floor doctor</code>{" "}
      checks the rest.
    </EmptyState>
  );
}
