import type { ReactNode } from "react";
import { DeskNav } from "@/components/desks/desk-nav";

export default function DesksLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="mx-auto grid w-full max-w-7xl items-start gap-x-8 gap-y-3 md:grid-cols-[9rem_1fr] md:pt-4">
      <DeskNav />
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
    </div>
  );
}
