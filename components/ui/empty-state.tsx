import clsx from "clsx";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  action?: ReactNode;
  /** It is all that the page shows, so its title is the page's heading. */
  page?: boolean;
  children?: ReactNode;
}

export function EmptyState({ icon, title, action, page, children }: EmptyStateProps): ReactNode {
  const Title = page ? "h1" : "p";
  return (
    <div className={clsx("flex flex-col items-center justify-center px-6 text-center", page ? "py-[20vh]" : "py-10")}>
      {icon && <div className="mb-3 rounded-lg border bg-raised p-2 text-muted [&_svg]:size-4">{icon}</div>}
      <Title className={clsx("font-medium", page && "text-base")}>{title}</Title>
      {children && <p className="mt-1 max-w-sm text-balance text-muted">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
