import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** It has no padding of its own, so that tables and charts can reach its edges. */
export function Card({ className, ...rest }: ComponentProps<"section">): ReactNode {
  return <section className={clsx("min-w-0 rounded-xl border bg-surface", className)} {...rest} />;
}

interface CardHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  /** Shown on the right. */
  children?: ReactNode;
}

export function CardHeader({ title, description, children }: CardHeaderProps): ReactNode {
  return (
    <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2">
      <div className="min-w-0">
        <h2 className="wrap-anywhere font-medium">{title}</h2>
        {description && <p className="text-muted text-xs">{description}</p>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </div>
  );
}
