import clsx from "clsx";
import { ChevronsUpDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const CONTROL =
  "w-full rounded-md border border-edge bg-surface px-2.5 font-normal placeholder:text-muted disabled:opacity-50";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  /** One Input, Textarea or Select. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child. */}
      <label className="flex flex-col gap-1.5">
        <span className="font-medium text-soft text-xs">{label}</span>
        {children}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
      {error && (
        <p role="alert" className="text-loss text-xs">
          {error}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-8", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={5} className={clsx(CONTROL, "py-1.5", className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative block", className)}>
      <select className={clsx(CONTROL, "h-8 appearance-none truncate pr-7")} {...rest} />
      <ChevronsUpDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </span>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }): ReactNode {
  return (
    <label className="flex items-center gap-2">
      <input type="checkbox" className="size-3.5 accent-accent" {...rest} />
      {label}
    </label>
  );
}
