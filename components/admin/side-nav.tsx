"use client";

import clsx from "clsx";
import { Bell, Code, Database, KeyRound, Plug, Plus, Wallet } from "lucide-react";
import Link from "next/link";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { adminPath } from "@/components/paths";
import type { FloorSummary } from "@/lib/floor/reports/report";

const PAGES = [
  { href: "/admin/spend", label: "Spend", Icon: Wallet },
  { href: "/admin/keys", label: "Keys", Icon: KeyRound },
  { href: "/admin/tools", label: "Tools", Icon: Plug },
  { href: "/admin/notifications", label: "Notifications", Icon: Bell },
  { href: "/admin/data", label: "Data", Icon: Database },
  { href: "/admin/rules", label: "Rules", Icon: Code },
];

export function Item({
  href,
  current,
  icon,
  label,
}: {
  href: string;
  current: boolean;
  icon: ReactNode;
  label: string;
}): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={current ? "page" : undefined}
      className="flex h-7.5 shrink-0 items-center gap-2 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink"
    >
      <span className="grid size-3.5 shrink-0 place-items-center *:max-h-3.5 *:max-w-3.5">{icon}</span>
      <span className="truncate">{label}</span>
    </Link>
  );
}

export function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-0.5 max-md:overflow-x-auto md:flex-col">
      <p className="px-2 pb-1 text-muted text-xs max-md:hidden">{title}</p>
      {children}
    </div>
  );
}

export function SideNav({ floors }: { floors: Pick<FloorSummary, "name" | "status">[] }): ReactNode {
  const path = usePathname();
  const shown = useSearchParams().get("floor");
  return (
    <nav
      aria-label="Admin"
      className="flex min-w-0 flex-col gap-1 max-md:border-b max-md:pb-3 md:sticky md:top-4 md:max-h-[95vh] md:gap-5 md:overflow-y-auto md:pt-2"
    >
      <Group title="Floors">
        {floors.map(({ name, status }) => (
          <Item
            key={name}
            href={adminPath(name)}
            current={path === "/admin" && shown === name}
            icon={
              <span
                title={status}
                className={clsx("size-1.5 rounded-full", status === "running" ? "bg-gain" : "bg-muted/60")}
              />
            }
            label={name}
          />
        ))}
        <Item href="/admin/new" current={path === "/admin/new"} icon={<Plus />} label="New floor" />
      </Group>
      <Group title="All floors">
        {PAGES.map(({ href, label, Icon }) => (
          <Item key={href} href={href} current={path === href} icon={<Icon />} label={label} />
        ))}
      </Group>
    </nav>
  );
}
