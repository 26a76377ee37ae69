import type { ReactNode } from "react";
import { DeskNav } from "@/components/desks/desk-nav";
import { SideLayout } from "@/components/ui/side-nav";

export default function DesksLayout({ children }: { children: ReactNode }): ReactNode {
  return <SideLayout nav={<DeskNav />}>{children}</SideLayout>;
}
