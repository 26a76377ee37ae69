import Link from "next/link";
import type { ReactNode } from "react";

/** A section's pages beside its SideNav, or under it on a phone. */
export function SideLayout({ nav, children }: { nav: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="mx-auto grid w-full max-w-7xl items-start gap-x-8 gap-y-3 md:grid-cols-[11rem_1fr] md:pt-4">
      {nav}
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
    </div>
  );
}

export function SideNav({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <nav
      aria-label={label}
      className="flex min-w-0 flex-col gap-1 max-md:border-b max-md:pb-1 md:sticky md:top-4 md:max-h-[95vh] md:gap-5 md:overflow-y-auto md:pt-2"
    >
      {children}
    </nav>
  );
}

export function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-0.5 max-md:max-h-28 max-md:flex-wrap max-md:overflow-y-auto max-md:not-first:border-t max-md:not-first:pt-1 md:flex-col">
      <p className="px-2 pb-1 text-muted text-xs max-md:hidden">{title}</p>
      {children}
    </div>
  );
}

interface ItemProps {
  href: string;
  current: boolean;
  icon: ReactNode;
  label: string;
}

export function Item({ href, current, icon, label }: ItemProps): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={current ? "page" : undefined}
      className="flex h-7.5 shrink-0 items-center gap-2 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink max-md:max-w-40"
    >
      <span className="grid size-3.5 shrink-0 place-items-center *:max-h-3.5 *:max-w-3.5 max-sm:hidden">{icon}</span>
      <span className="truncate">{label}</span>
    </Link>
  );
}
