import type { ReactNode } from "react";
import { SideNav } from "@/components/admin/side-nav";
import { listFloors } from "@/lib/floor/reports/report";

export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const floors = (await listFloors()).map(({ name, status }) => ({ name, status }));
  return (
    <div className="mx-auto grid w-full max-w-6xl items-start gap-x-8 gap-y-3 md:grid-cols-[11rem_1fr] md:pt-4">
      <SideNav floors={floors} />
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
    </div>
  );
}
