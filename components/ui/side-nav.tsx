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

interface GroupProps {
  title: string;
  /** Items of which there can be any number. They scroll, and the others stay in view. */
  many?: ReactNode;
  children: ReactNode;
}

export function Group({ title, many, children }: GroupProps): ReactNode {
  return (
    <div className="flex gap-0.5 max-md:flex-wrap max-md:not-first:border-t max-md:not-first:pt-1 md:flex-col">
      <p className="px-2 pb-1 text-muted text-xs max-md:hidden">{title}</p>
      {many && (
        <div className="relative flex max-h-20 gap-0.5 overflow-y-auto empty:hidden max-md:flex-wrap md:max-h-[max(5rem,100dvh-26rem)] md:flex-col">
          {many}
        </div>
      )}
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
      title={label}
      prefetch={false}
      aria-current={current ? "page" : undefined}
      className="flex h-7.5 shrink-0 items-center gap-2 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink max-md:max-w-40"
    >
      <span className="grid size-3.5 shrink-0 place-items-center *:max-h-3.5 *:max-w-3.5 max-sm:hidden">{icon}</span>
      <span className="truncate">{label}</span>
    </Link>
  );
}
