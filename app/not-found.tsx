import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound(): ReactNode {
  return (
    <EmptyState page icon={<SearchX />} title="Nothing here" action={<ButtonLink href="/">Go to the floor</ButtonLink>}>
      No page has this address. What it showed may have been deleted.
    </EmptyState>
  );
}
